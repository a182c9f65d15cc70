#include "device/ranks.h"

#include <gmock/gmock.h>

#include <initializer_list>
#include <string>

namespace cppbench::device {
namespace {

RunResult run_of_ranks(std::initializer_list<const char*> replies, const char* launcher = "run") {
  return run_from_launch(format::Message::parse(launcher).value().add_each("rank", replies));
}

TEST(Ranks, AJobIsAsSlowAsItsSlowestRankAndItsWorkAddsUp) {
  const RunResult job = run_of_ranks({"run measured_ns=5 process_ns=9 user_ns=4 max_rss_bytes=30",
                                      "run measured_ns=7 process_ns=8 user_ns=6 max_rss_bytes=20"});
  EXPECT_FALSE(job.failure);
  EXPECT_EQ(job.measured_ns, 7);
  EXPECT_EQ(job.process_ns, 8);
  EXPECT_EQ(job.user_ns, 10);
  EXPECT_EQ(job.max_rss_bytes, 30);
}

TEST(Ranks, ARankWithoutRegionsIsNotTimedBesideOneWithThem) {
  EXPECT_EQ(run_of_ranks({"run measured_ns=90", "run measured_ns=7 narrowed=1"}).measured_ns, 7);
}

TEST(Ranks, ACounterThatOneRankLacksIsNoTotal) {
  EXPECT_FALSE(run_of_ranks({"run cycles=9 cycles_enabled_ns=1 cycles_running_ns=1", "run"}).cycles);
}

TEST(Ranks, TheCrashIsBlamedAndNotWhatFollowedFromIt) {
  const RunResult job = run_of_ranks({"run ending=stopped", "run ending=exit code=1",
                                      "run ending=signal signal=11 host=node%1b7 open_case=5"});
  EXPECT_THAT(job.failure.value(), testing::AllOf(testing::HasSubstr("in rank 2 of 3, on node"),
                                                  testing::HasSubstr("(rank 1 failed too)"),
                                                  testing::Not(testing::HasSubstr("\x1b"))));
  EXPECT_EQ(job.open_case, 5U);
}

TEST(Ranks, ARankThatLeftNothingFailsTheRunThoughTheLauncherIsContent) {
  EXPECT_THAT(run_of_ranks({"run", "", "run"}).failure.value(), testing::HasSubstr("rank 1 of 3"));
}

}  // namespace
}  // namespace cppbench::device
