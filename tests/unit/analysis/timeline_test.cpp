#include "analysis/timeline/timeline.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <random>

#include "analysis/timeline/budget.h"
#include "analysis/timeline/clock_fit.h"
#include "analysis/timeline/quantiles.h"
#include "recording/trace/observations.h"
#include "recording/trace_builder.h"

namespace cppbench::analysis::timeline {
namespace {

using format::trace::Kind;
using test::LaneBuilder;
using test::TraceBuilder;

Timeline analysed(const TraceBuilder& builder) {
  return analyse(builder.open(),
                 {{"?", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8"}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 8}});
}

Timeline analysed(const LaneBuilder& lane) { return analysed(TraceBuilder().add(lane)); }

Zone zone_named(const Timeline& timeline, const std::string& name) {
  for (const Zone& zone : timeline.zones) {
    if (zone.name == name) return zone;
  }
  return {};
}

TEST(TimelineQuantiles, AreExactForFewValuesAndCloseForMany) {
  std::mt19937 random(2);
  std::lognormal_distribution<double> durations(9, 3);
  for (const std::size_t count : {1U, 100U, 256U, 50'000U}) {
    Quantiles quantiles;
    std::vector<double> values(count);
    for (double& value : values) quantiles.add(value = durations(random));
    std::sort(values.begin(), values.end());
    EXPECT_EQ(quantiles.min(), values.front());
    EXPECT_EQ(quantiles.max(), values.back());
    for (const std::size_t percent : {50U, 95U, 99U}) {
      const double exact = values[(count * percent + 99) / 100 - 1];
      EXPECT_NEAR(quantiles.quantile(percent / 100.0), exact, count <= 256 ? 0 : 0.008 * (exact + 1));
    }
  }
}

TEST(TimelineCalls, OnlyThoseThatOverlapARegionCount) {
  const Timeline timeline = analysed(LaneBuilder()
                                         .thread(1)
                                         .at(0)
                                         .enter(1)
                                         .enter(2)
                                         .leave(100)
                                         .record(Kind::region, 1)
                                         .enter(2)
                                         .leave(7)
                                         .record(Kind::region, 0)
                                         .enter(2, 1)
                                         .leave(100)
                                         .leave());
  EXPECT_EQ(timeline.calls[1]->calls, 1U);
  EXPECT_EQ(timeline.calls[2]->calls, 1U);
  EXPECT_EQ(timeline.calls[2]->max_ns, 7);
}

TEST(TimelineZones, RecursionCountsOnceAndChildrenAreExcluded) {
  const Timeline timeline = analysed(LaneBuilder()
                                         .thread(1)
                                         .at(0)
                                         .begin(1)
                                         .at(10)
                                         .begin(2)
                                         .at(20)
                                         .begin(1)
                                         .at(50)
                                         .end(1)
                                         .at(70)
                                         .end(2)
                                         .at(100)
                                         .end(1));
  const Zone a = zone_named(timeline, "a");
  EXPECT_EQ(a.calls, 2U);
  EXPECT_EQ(a.inclusive_ns, 100);
  EXPECT_EQ(a.exclusive_ns, 70);
  EXPECT_EQ(zone_named(timeline, "b").exclusive_ns, 30);
}

TEST(TimelineZones, UnbalancedOnesAreErrorsAndSpoilNoOthers) {
  const Timeline timeline = analysed(LaneBuilder()
                                         .thread(1)
                                         .at(0)
                                         .end(4)
                                         .begin(1)
                                         .begin(2)
                                         .at(10)
                                         .begin(3)
                                         .at(30)
                                         .end(3)
                                         .at(100)
                                         .end(1)
                                         .begin(5)
                                         .begin(5)
                                         .at(105)
                                         .end(5));
  EXPECT_EQ(zone_named(timeline, "a").exclusive_ns, 80);
  EXPECT_EQ(zone_named(timeline, "a").errors, 0U);
  EXPECT_EQ(zone_named(timeline, "b").errors, 1U);
  EXPECT_EQ(zone_named(timeline, "b").calls, 0U);
  EXPECT_EQ(zone_named(timeline, "d").errors, 1U);
  EXPECT_EQ(zone_named(timeline, "e").errors, 1U);
  EXPECT_EQ(zone_named(timeline, "e").inclusive_ns, 5);
}

TEST(TimelineFrames, SpanThreadsButNeverAReset) {
  LaneBuilder first, second;
  first.thread(1).at(0).record(Kind::frame, 1).at(30).record(Kind::frame, 1).at(1000).record(Kind::frame, 1);
  second.thread(2).at(10).record(Kind::frame, 1).record(Kind::frame, 2).at(40).record(Kind::reset, 0);
  const Timeline timeline = analysed(TraceBuilder().add(first).add(second));
  EXPECT_EQ(timeline.frames.at(0).frames, 4U);
  EXPECT_EQ(timeline.frames.at(0).intervals, 2U);
  EXPECT_EQ(timeline.frames.at(0).spread->max_ns, 20);
  EXPECT_FALSE(timeline.frames.at(1).spread);
}

TEST(TimelineCounters, OnlyANeverDecreasingOneIsFlagged) {
  LaneBuilder lane;
  lane.thread(1).at(0).counter(Kind::counter, 1, 5).counter(Kind::counter, 1, -1);
  lane.counter(Kind::monotonic_counter, 2, 5).counter(Kind::monotonic_counter, 2, NAN).at(9);
  lane.counter(Kind::monotonic_counter, 2, 4).record(Kind::reset, 0).counter(Kind::monotonic_counter, 2, 0);
  const Timeline timeline = analysed(lane);
  EXPECT_EQ(timeline.counters.at(0).decreases, 0U);
  EXPECT_EQ(timeline.counters.at(0).min, -1);
  EXPECT_EQ(timeline.counters.at(1).decreases, 1U);
  EXPECT_EQ(timeline.counters.at(1).first_decrease_ns, 9U);
}

TEST(TimelineThreads, StatesAddUpAndAReusedIdIsANewThread) {
  const ScratchFolder folder(fs::temp_directory_path() / ("cppbench-threads-" + std::to_string(getpid())));
  recording::EventSink nobody;
  recording::trace::ObservationWriter writer(folder.path() / "threads", nobody);
  const auto at = [](std::uint64_t ns, std::int32_t tid) {
    return recording::Moment{LaneBuilder::kFirstTick + ns, 1, tid};
  };
  writer.thread_named(at(0, 1), "parent");
  writer.forked(at(0, 2), 1, 1);
  writer.thread_switched(at(5, 2), recording::ThreadState::running);
  writer.thread_switched(at(25, 2), recording::ThreadState::blocked);
  writer.thread_switched(at(95, 2), recording::ThreadState::running);
  writer.thread_ended(at(100, 2));
  writer.forked(at(200, 2), 1, 1);
  writer.thread_named(at(210, 2), "renamed");
  writer.commit();
  TraceBuilder builder;
  builder.observations = read_file(folder.path() / "threads");

  const Timeline timeline = analysed(builder.add(LaneBuilder().thread(2).at(10).enter(1)));
  ASSERT_EQ(timeline.threads.size(), 2U);
  EXPECT_EQ(timeline.threads[0].name, "parent");
  EXPECT_THAT(*timeline.threads[0].state_ns, testing::ElementsAre(25, 5, 70));
  EXPECT_EQ(timeline.picture.threads.at(0).calls.at(0).at(0).end_ns, 100U);
  EXPECT_EQ(timeline.threads[1].name, "renamed");
  EXPECT_EQ(timeline.threads[1].events, 0U);
}

TEST(TimelinePicture, StaysSmallAndKeepsEveryCallAndTheLongOnes) {
  constexpr std::uint64_t kCalls = 30'000;
  LaneBuilder lane;
  lane.thread(1).at(0);
  for (std::uint64_t call = 0; call < kCalls; ++call) {
    lane.enter(call == 999 ? 2 : 1, 3).leave(call == 999 ? 8000 : 5);
  }
  const Picture picture = analysed(lane).picture;
  const Row& row = picture.threads.at(0).calls.at(0);
  EXPECT_LE(row.size(), 2000U);
  std::uint64_t calls = 0, long_ones = 0;
  for (const Cell& cell : row) {
    calls += cell.count;
    long_ones += picture.names[cell.name] == "f2" && cell.count == 1 ? 1 : 0;
  }
  EXPECT_EQ(calls, kCalls);
  EXPECT_EQ(long_ones, 1U);
}

TEST(TimelineBudget, LeavesOutTheMostCalledWithAllTheirEntries) {
  recording::Counts counts;
  for (const auto& [entry, calls] : {std::pair{0U, 1U}, {1U, 400U}, {2U, 400U}, {3U, 500U}, {3U, 100U}}) {
    counts.contexts.push_back({.function = entry, .calls_in_whole_run = calls});
  }
  const std::vector<symbols::FunctionId> identities = {10, 11, 11, 12};
  EXPECT_TRUE(choose_untraced(counts, identities, 1401).empty());
  const std::vector<Untraced> untraced = choose_untraced(counts, identities, 601);
  ASSERT_EQ(untraced.size(), 1U);
  EXPECT_THAT(untraced[0].entries, testing::ElementsAre(1, 2));
}

TEST(TimelineClockFit, FindsOffsetAndDriftDespiteAStretchedAnchor) {
  constexpr std::uint64_t kOurs = 5'000'000'000;
  const auto theirs = [](std::uint64_t ns) { return 1'800'000'000'000'000'000 + ns + ns / 10'000; };
  std::mt19937 random(3);
  std::vector<Anchor> anchors = {{theirs(9'000'000), kOurs, 10e6}};
  for (std::uint64_t ns = 0; ns < 2'000'000'000; ns += 100'000'000) {
    anchors.push_back({theirs(ns + random() % 2000), kOurs + ns, 2000});
  }
  const ClockFit fit(anchors);
  EXPECT_EQ(fit.alignment().anchors, 20U);
  EXPECT_NEAR(*fit.alignment().drift_ppm, 100, 1);
  EXPECT_LT(fit.alignment().largest_error_ns, 2500);
  EXPECT_NEAR(fit.to_ours(theirs(1'234'000'000)), kOurs + 1'234'000'000, fit.alignment().largest_error_ns);
}

TEST(TimelineClockFit, OneAnchorGivesAnOffsetAndNoDrift) {
  const ClockFit fit({{500, 10'000, 200}});
  EXPECT_EQ(fit.to_ours(1500), 11'100U);
  EXPECT_FALSE(fit.alignment().drift_ppm);
  EXPECT_EQ(fit.alignment().largest_error_ns, 100);
}

}  // namespace
}  // namespace cppbench::analysis::timeline
