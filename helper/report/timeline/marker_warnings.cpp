#include "report/timeline/marker_warnings.h"

#include <algorithm>

#include "support/text.h"
#include "support/warnings/timeline.h"

namespace cppbench::report {
namespace {

/// Adds a warning for each of the first few, and one for the rest.
void add_few_warnings(Warnings found, const char* things, Warnings& warnings) {
  constexpr std::size_t kMostOfAKind = 3;
  const std::size_t shown = std::min(found.size(), kMostOfAKind);
  std::move(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(shown), std::back_inserter(warnings));
  if (shown < found.size()) warnings.push_back(warnings::kMoreOfAKind(found.size() - shown, things));
}

}  // namespace

Warnings marker_warnings(const analysis::timeline::Timeline& timeline) {
  constexpr double kNoticeableShare = 0.25;
  constexpr double kNoticeableNs = 1e5;
  Warnings unbalanced, stretched, decreased;
  for (const analysis::timeline::Zone& zone : timeline.zones) {
    if (zone.errors > 0) {
      unbalanced.push_back(warnings::kZoneUnbalanced(printable(zone.name), format_count(zone.errors)));
    }
    if (zone.hook_ns > std::max(kNoticeableShare * zone.inclusive_ns, kNoticeableNs)) {
      stretched.push_back(
          warnings::kZoneStretched(100 * zone.hook_ns / zone.inclusive_ns, printable(zone.name)));
    }
  }
  for (const analysis::timeline::Counter& counter : timeline.counters) {
    if (counter.decreases == 0) continue;
    decreased.push_back(warnings::kCounterDecreased(
        printable(counter.name), counter.decreases == 1 ? "once" : format_count(counter.decreases) + " times",
        format_duration(static_cast<double>(*counter.first_decrease_ns))));
  }
  Warnings warnings;
  add_few_warnings(std::move(unbalanced), "zones", warnings);
  add_few_warnings(std::move(decreased), "counters", warnings);
  add_few_warnings(std::move(stretched), "zones", warnings);
  return warnings;
}

}  // namespace cppbench::report
