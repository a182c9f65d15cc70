#include <cppbench/cppbench.h>

int main() {
  CPPBENCH_LOOP("nothing") { __asm__ __volatile__(""); }
}
