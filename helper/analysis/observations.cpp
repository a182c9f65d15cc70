#include "analysis/observations.h"

#include <algorithm>

namespace cppbench::analysis {

Observations combined(std::span<const Observations> recordings) {
  Observations all = recordings.front();
  for (const Observations& more : recordings.subspan(1)) {
    add_warnings(all.facts.notes, more.facts.notes);
    all.facts.has_waits &= more.facts.has_waits;
    all.runs += more.runs;
    if (all.iterations) *all.iterations += more.iterations.value();
    all.samples.insert(all.samples.end(), more.samples.begin(), more.samples.end());
    all.waits.insert(all.waits.end(), more.waits.begin(), more.waits.end());
    all.unmeasured_samples += more.unmeasured_samples;
    all.lost_samples += more.lost_samples;
    for (std::size_t rank = 0; rank < std::min(all.ranks.size(), more.ranks.size()); ++rank)
      all.ranks[rank] += more.ranks[rank];
  }
  return all;
}

}  // namespace cppbench::analysis
