#include <gmock/gmock.h>

#include "analysis/explain/holding_waits.h"
#include "analysis/explain/source_change.h"

namespace cppbench::analysis {
namespace {

TEST(HoldingWaits, AnIdleWorkerAndAJoinHoldNothingUpWhileAnotherThreadComputesOrReads) {
  HoldingWaits waits;
  waits.add_computing(140, 40);
  waits.add_wait(0, WaitKind::on_its_own, 190, 60);
  waits.add_wait(1, WaitKind::for_a_thread, 195, 95);
  waits.add_wait(2, WaitKind::for_a_thread, 200, 100);
  waits.add_wait(3, WaitKind::for_a_lock, 200, 80);
  EXPECT_THAT(waits.by_owner(4), testing::ElementsAre(50, 5, 5, 80));
}

TEST(HoldingWaits, PollersCountOnceAndNotAtAllWhileTheMainThreadReads) {
  constexpr std::uint64_t kMs = 1'000'000;
  HoldingWaits waits;
  for (std::uint64_t now = 1; now <= 30; ++now) {
    if (now == 20) waits.add_wait(0, WaitKind::main_on_its_own, now * kMs, 20 * kMs);
    for (int poller = 0; poller < 4; ++poller) waits.add_wait(1, WaitKind::on_its_own, now * kMs, kMs);
  }
  EXPECT_THAT(waits.by_owner(2), testing::ElementsAre(20 * kMs, 10 * kMs));
}

TEST(HoldingWaits, TheCLibrarysInnerNamesAreKnown) {
  EXPECT_EQ(wait_kind_of("__GI___libc_read"), WaitKind::on_its_own);
  EXPECT_EQ(wait_kind_of("__GI___clock_nanosleep"), WaitKind::on_its_own);
  EXPECT_EQ(wait_kind_of("___pthread_mutex_lock"), WaitKind::for_a_lock);
  EXPECT_EQ(wait_kind_of("pthread_cond_wait"), WaitKind::for_a_thread);
}

TEST(SourceChange, OnlyTheFunctionsOwnCodeCounts) {
  const std::string before =
      "int first() { return '}' + 1'000; }\n"
      "Thing::Thing(Size size = {}) : size_{size}, name_{\"}\"} {\n  fill(1);\n}\n"
      "int last() { return 3; }\n";
  const std::string after =
      "// It moved.\nint first() {\n  return '}' + 1'000;  /* } */\n}\n"
      "Thing::Thing(Size size = {}) : size_{size}, name_{\"}\"} {\n  fill(2);\n}\n"
      "int last() { return 3; }";
  EXPECT_FALSE(function_text_differs(after, 2, before));
  EXPECT_TRUE(function_text_differs(after, 5, before));
  EXPECT_FALSE(function_text_differs(after, 8, before));
  EXPECT_TRUE(function_text_differs(after, 8, ""));
  EXPECT_FALSE(function_text_differs("", 8, before));
}

}  // namespace
}  // namespace cppbench::analysis
