#include <cppbench/cppbench.h>

#include <cstdint>

std::uint64_t mix(std::uint64_t value);

int main() {
  std::uint64_t value = mix(1);
  CPPBENCH_LOOP("once") { value = mix(value); }
  CPPBENCH_LOOP("twice") { value = mix(mix(value)); }
}
