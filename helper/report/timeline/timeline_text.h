#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"

namespace cppbench::report {

struct TracedFunction {
  std::string name;
  analysis::CallDurations durations;
};

/// `functions` are those whose calls may be listed.
std::string timeline_text(const analysis::timeline::Timeline& timeline, std::vector<TracedFunction> functions,
                          std::size_t width);

/// Only the table of threads, and nothing where it would say little.
std::string threads_text(const analysis::timeline::Timeline& timeline, std::size_t width);

}  // namespace cppbench::report
