#include "agent/record/ticks.h"

#include <gtest/gtest.h>

#include <array>

namespace cppbench::agent {
namespace {

TEST(Ticks, RunsThatLastOneTickStartEvenlyOverIt) {
  constexpr Nanoseconds kTick = 4 * kMillisecond;
  std::array<int, 10> starts_by_tenth{};
  Nanoseconds now = 123'456'789;
  for (std::size_t run = 0; run < 200; ++run) {
    const Nanoseconds pause = pause_before_run(run, now, kTick);
    ASSERT_TRUE(pause >= 0 && pause < kTick) << pause;
    ++starts_by_tenth.at((now + pause) % kTick * 10 / kTick);
    now += pause + kTick;
  }
  for (const int starts : starts_by_tenth) EXPECT_NEAR(starts, 20, 2);
}

}  // namespace
}  // namespace cppbench::agent
