#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/ranks/rank_join.h"
#include "recording/case_log.h"
#include "workflow/cases/batch_size.h"
#include "workflow/timeline/rank_clocks.h"

namespace cppbench::test::merged_ranks {
namespace {

using format::cases::Batch;

std::string log_of_batch(std::uint64_t id, double time_ns) {
  const Batch batch{10, 10, time_ns, time_ns, time_ns, time_ns, false};
  const format::cases::EntryHeader header{id, 0, format::cases::Entry::batch, sizeof batch};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header)
      .append(reinterpret_cast<const char*>(&batch), sizeof batch);
}

TEST(RanksCases, ABatchLastsAsLongAsInTheSlowestRank) {
  const std::string first = log_of_batch(1, 30) + log_of_batch(2, 5);
  const std::string second = log_of_batch(1, 50);
  const std::vector<std::string_view> logs{first, second};
  const auto cases = recording::read_case_logs(logs, false);
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].batches.at(0).time_ns, 50);
  EXPECT_EQ(cases[0].batches.at(0).cpu_ns, 80);
  EXPECT_EQ(cases[0].batches.at(0).iterations, 10U);
  EXPECT_EQ(recording::read_case_logs(logs, true).size(), 1U);
}

TEST(RanksCases, CalibrationGoesOnUntilATrialIsLongEnough) {
  workflow::Case calibrated;
  format::cases::Order& order = calibrated.sides.candidate.emplace().order;
  const auto goes_on_after_trial = [&] {
    order = workflow::calibration_order(order, 1e6);
    const std::uint64_t asked = order.iterations == 0 ? 1 : order.iterations;
    const double ns = 100 * static_cast<double>(asked);
    const recording::LoggedCase logged{.batches = {{asked, asked, ns, ns, ns, ns, false}}};
    return workflow::orders_longer_trial(calibrated, {logged, logged});
  };
  int launches = 1;
  while (goes_on_after_trial()) ++launches;
  EXPECT_EQ(launches, 3);
  EXPECT_EQ(order.iterations, 40'000U);
}

TEST(RanksClocks, AnOffsetAndADriftAreTakenOut) {
  // The host is 7 s ahead, and gains 50 µs a second.
  const auto on_host = [](std::uint64_t ns) { return 7'000'000'000 + ns + ns / 20'000; };
  const auto reading = [&](std::uint64_t ns) { return device::ClockReading{on_host(ns), ns, 40'000}; };
  const std::vector<device::Rank> ranks{{.host = "here"},
                                        {.clock = "far", .readings = {reading(1'000'000'000)}},
                                        {.clock = "far", .readings = {reading(61'000'000'000)}}};
  const auto aligned = workflow::align_ranks(ranks);
  EXPECT_EQ(aligned[0].clock.to_common(123), 123U);
  EXPECT_EQ(aligned[0].error_ns, 0);
  for (const std::size_t rank : {1, 2}) {
    EXPECT_NEAR(aligned[rank].clock.to_common(on_host(40'000'000'000)), 40e9, 100);
    EXPECT_EQ(aligned[rank].error_ns, 20'000);
  }
}

TEST(RanksClocks, TheTimeOfDayHasNoKnownError) {
  const std::vector<device::Rank> ranks{{.clock = "far", .readings = {{900, 200}}}};
  const recording::trace::Rank aligned = workflow::align_ranks(ranks).at(0);
  EXPECT_EQ(aligned.clock.to_common(1000), 300U);
  EXPECT_FALSE(aligned.error_ns);
}

bool is_imbalance(const std::vector<std::uint64_t>& samples_by_rank) {
  analysis::Observations sampled;
  analysis::Profile profile;
  for (const std::uint64_t samples : samples_by_rank) {
    analysis::RankTally& rank = sampled.ranks.emplace_back();
    while (rank.samples < samples) rank.add_sample({.function = 0}, 1000);
  }
  profile.functions.emplace_back().figures.total.samples = 1;
  return analysis::divide_among_ranks(sampled, nullptr, profile).imbalances.at(0).is_beyond_noise;
}

TEST(RanksImbalance, TheLuckOfSamplingIsNone) {
  EXPECT_FALSE(is_imbalance({10, 15, 9, 8}));
  EXPECT_TRUE(is_imbalance({1000, 1500, 900, 800}));
}

}  // namespace
}  // namespace cppbench::test::merged_ranks
