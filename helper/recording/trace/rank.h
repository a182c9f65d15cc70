#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

/// The trace of a job has a folder for each rank, which holds the files of an ordinary trace and one that
/// describes the rank.
namespace cppbench::recording::trace {

/// The straight line from one host's CLOCK_MONOTONIC to the one that a trace is on.
struct ClockLine {
  std::uint64_t own_ns = 0;  // these two are one moment
  std::uint64_t common_ns = 0;
  std::int64_t drift_ppb = 0;  // by which the host's clock is the faster

  std::int64_t offset_ns() const { return static_cast<std::int64_t>(own_ns - common_ns); }
  std::uint64_t to_common(std::uint64_t time_ns) const;
};

struct Rank {
  std::string host;
  ClockLine clock;
  /// The most that a time may be off by. Nothing if the line comes from the hosts' times of day.
  std::optional<std::int64_t> error_ns = 0;
};

inline constexpr char kRankFile[] = "trace.rank";

/// Creates the rank's folder, and returns it.
fs::path store_rank(const Rank& rank, std::size_t number, const fs::path& trace_folder);
Rank read_rank(const fs::path& rank_folder);

/// In the order of the ranks. None unless the trace is a job's.
std::vector<fs::path> rank_folders(const fs::path& trace_folder);

}  // namespace cppbench::recording::trace
