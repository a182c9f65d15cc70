#pragma once

#include "analysis/bench/metrics.h"

namespace cppbench::analysis {

/// The metric of a METRIC keyword. Reading it fails, and shows the output, if a run did not print it.
Metric printed_metric(const project::PrintedMetric& printed);

}  // namespace cppbench::analysis
