#pragma once

#include <optional>
#include <vector>

namespace cppbench::analysis {

/// The runs of one case, and the value of the parameter that sets the size of its problem.
struct SizedRuns {
  double size = 0;
  std::vector<double> values;  // in the order of their measurement
};

/// The power of the size with which a cost grows, and its 95% interval.
struct Scaling {
  double exponent = 0;
  double ci_low = 0;
  double ci_high = 0;

  /// What fails a gate: the whole interval lies above the limit.
  bool exceeds(double limit) const { return ci_low > limit; }
};

/// Fits cost = fixed + factor * size^exponent to the largest sizes, since small ones hide the term that grows
/// fastest. The fixed cost is taken as zero where it cannot be told apart: with two sizes, or a cost that
/// hardly grows. Nothing unless two sizes above zero have a median above zero.
std::optional<Scaling> fit_scaling(const std::vector<SizedRuns>& runs);

}  // namespace cppbench::analysis
