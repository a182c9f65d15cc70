#include "analysis/profile.h"

#include <cmath>

namespace cppbench::analysis {

// Agresti and Coull's interval, which does not shrink to nothing at 0% or 100%.
double sampling_error(double share, std::uint64_t samples) {
  const double padded = static_cast<double>(samples) + 4;
  const double centre = (share * static_cast<double>(samples) + 2) / padded;
  return 1.96 * std::sqrt(centre * (1 - centre) / padded);
}

}  // namespace cppbench::analysis
