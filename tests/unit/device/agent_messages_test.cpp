#include "device/agent_messages.h"

#include <gmock/gmock.h>

namespace cppbench::device {
namespace {

RunResult run_from_line(std::string_view line) {
  return run_from_message(format::Message::parse(line).value());
}

TEST(AgentRun, ScalesAMultiplexedCounterAndGivesItsCoverage) {
  const RunResult run = run_from_line("run cycles=100 cycles_enabled_ns=40 cycles_running_ns=10");
  ASSERT_TRUE(run.cycles);
  EXPECT_EQ(run.cycles->value, 400U);
  EXPECT_EQ(run.cycles->coverage, 0.25);
  EXPECT_FALSE(run.failure);
}

TEST(AgentRun, HasNoCounterThatIsAbsentOrZero) {
  const RunResult run = run_from_line("run cycles=0 cycles_enabled_ns=40 cycles_running_ns=40");
  EXPECT_FALSE(run.cycles);
  EXPECT_FALSE(run.instructions);
}

TEST(AgentRun, NamesTheSignalAndTamesStderr) {
  const std::string failure =
      run_from_line("run ending=signal signal=11 errors=oops%1b[2J%0a").failure.value();
  EXPECT_THAT(failure, testing::AllOf(testing::HasSubstr("SIGSEGV"), testing::HasSubstr("oops"),
                                      testing::Not(testing::HasSubstr("\x1b"))));
}

}  // namespace
}  // namespace cppbench::device
