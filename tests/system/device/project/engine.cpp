#include <cstdint>

[[gnu::noinline]] std::uint64_t mix(std::uint64_t value) {
  for (int round = 0; round < 200'000; ++round) value = value * 6364136223846793005U + (value >> 29) + 1;
  return value;
}
