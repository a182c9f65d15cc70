#include "recording/trace/rank.h"

#include <fmt/format.h>

#include <cmath>

#include "format/message.h"
#include "support/error.h"

namespace cppbench::recording::trace {
namespace {

fs::path folder_of_rank(std::size_t number, const fs::path& trace_folder) {
  return trace_folder / fmt::format("rank.{}", number);
}

}  // namespace

std::uint64_t ClockLine::to_common(std::uint64_t time_ns) const {
  const std::uint64_t since_ns = time_ns - own_ns;
  const auto drift = static_cast<double>(drift_ppb);
  const double gained_ns = static_cast<double>(static_cast<std::int64_t>(since_ns)) * drift / (1e9 + drift);
  return common_ns + since_ns - static_cast<std::uint64_t>(std::llround(gained_ns));
}

fs::path store_rank(const Rank& rank, std::size_t number, const fs::path& trace_folder) {
  format::Message stored("rank");
  stored.add("host", rank.host)
      .add("own_ns", static_cast<std::int64_t>(rank.clock.own_ns))
      .add("common_ns", static_cast<std::int64_t>(rank.clock.common_ns))
      .add("drift_ppb", rank.clock.drift_ppb);
  if (rank.error_ns) stored.add("error_ns", *rank.error_ns);
  fs::path folder = folder_of_rank(number, trace_folder);
  fs::create_directory(folder);
  write_file(folder / kRankFile, stored.line());
  return folder;
}

Rank read_rank(const fs::path& rank_folder) {
  constexpr std::int64_t kMostDriftPpb = 500'000'000;
  const fs::path path = rank_folder / kRankFile;
  const std::optional<format::Message> stored = format::Message::parse(read_file(path));
  if (!stored || stored->verb() != "rank" || stored->number("drift_ppb") < -kMostDriftPpb ||
      stored->number("drift_ppb") > kMostDriftPpb)
    fail("{} is damaged; profile again to record a new trace", path.string());
  return {stored->text("host"),
          {static_cast<std::uint64_t>(stored->number("own_ns")),
           static_cast<std::uint64_t>(stored->number("common_ns")), stored->number("drift_ppb")},
          stored->has("error_ns") ? std::optional(stored->number("error_ns")) : std::nullopt};
}

std::vector<fs::path> rank_folders(const fs::path& trace_folder) {
  std::vector<fs::path> folders;
  while (fs::is_directory(folder_of_rank(folders.size(), trace_folder)))
    folders.push_back(folder_of_rank(folders.size(), trace_folder));
  return folders;
}

}  // namespace cppbench::recording::trace
