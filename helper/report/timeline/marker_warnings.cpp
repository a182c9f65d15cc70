#include "report/timeline/marker_warnings.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace cppbench::report {
namespace {

/// Adds a warning for each of the first few, and one for the rest.
void add_few_warnings(std::vector<std::string> found, const char* things,
                      std::vector<std::string>& warnings) {
  constexpr std::size_t kMostOfAKind = 3;
  const std::size_t shown = std::min(found.size(), kMostOfAKind);
  std::move(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(shown), std::back_inserter(warnings));
  if (shown < found.size())
    warnings.push_back(fmt::format("So it is with {} more {}.", found.size() - shown, things));
}

}  // namespace

std::vector<std::string> marker_warnings(const analysis::timeline::Timeline& timeline) {
  constexpr double kNoticeableShare = 0.25;
  constexpr double kNoticeableNs = 1e5;
  std::vector<std::string> unbalanced, stretched, decreased;
  for (const analysis::timeline::Zone& zone : timeline.zones) {
    if (zone.errors > 0) {
      unbalanced.push_back(
          fmt::format("The zone '{}' is unbalanced: {} of its beginnings and ends had no partner.",
                      printable(zone.name), format_count(zone.errors)));
    }
    if (zone.hook_ns > std::max(kNoticeableShare * zone.inclusive_ns, kNoticeableNs)) {
      stretched.push_back(fmt::format("Tracing took about {:.0f}% of the time in the zone '{}'.",
                                      100 * zone.hook_ns / zone.inclusive_ns, printable(zone.name)));
    }
  }
  for (const analysis::timeline::Counter& counter : timeline.counters) {
    if (counter.decreases == 0) continue;
    decreased.push_back(fmt::format(
        "The counter '{}' must never decrease, but it did {}, first at {}.", printable(counter.name),
        counter.decreases == 1 ? "once" : format_count(counter.decreases) + " times",
        format_duration(static_cast<double>(*counter.first_decrease_ns))));
  }
  std::vector<std::string> warnings;
  add_few_warnings(std::move(unbalanced), "zones", warnings);
  add_few_warnings(std::move(decreased), "counters", warnings);
  add_few_warnings(std::move(stretched), "zones", warnings);
  return warnings;
}

}  // namespace cppbench::report
