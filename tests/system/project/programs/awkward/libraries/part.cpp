#include <cppbench/cppbench.h>

extern "C" __attribute__((visibility("default"))) int PART(int value) {
  CPPBENCH_ZONE("part");
  return value + 1;
}
