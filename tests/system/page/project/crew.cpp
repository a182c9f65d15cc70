// Four threads that spend their time in libraries, beside 120 frames and a counter with fractions.
#include <cppbench/cppbench.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

#include "third_party/codec.h"

void rest();

static std::atomic<std::uint64_t> sink;

// crew_rest.cpp has a function of the same name.
[[gnu::noinline]] static void shift() {
  sink += codec::checksum(sink, 100000);
  sink += codec::checksum(sink, 3000000);  // the heavy checksum
  for (int i = 0; i < 100000; ++i) {
    const std::string label(100 + i % 64, 'x');  // the allocation
    cppbench::keep(label.data());
  }
}

int main() {
  std::array<std::thread, 3> crew;
  for (std::thread& member : crew) member = std::thread(shift);
  for (int frame = 0; frame <= 120; ++frame) {
    CPPBENCH_FRAME("tick");
    CPPBENCH_COUNTER("load", 100.1 + 0.1 * (frame % 4));
    rest();
  }
  for (std::thread& member : crew) member.join();
}
