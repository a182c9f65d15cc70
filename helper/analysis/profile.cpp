#include "analysis/profile.h"

#include <algorithm>
#include <cmath>

#include "format/passes.h"

namespace cppbench::analysis {

bool Profile::has_failed() const {
  const auto samples = passes.find(format::pass_name(format::Pass::samples));
  return (samples != passes.end() && samples->second.status == PassOutcome::Status::failed) ||
         std::none_of(passes.begin(), passes.end(),
                      [](const auto& pass) { return pass.second.status == PassOutcome::Status::done; });
}

std::optional<double> Profile::weight_of_a_call(const Figures& figures) const {
  if (!same_work || figures.total.samples == 0 || figures.calls.value_or(0) == 0) return std::nullopt;
  return figures.total.weight / *figures.calls;
}

// Agresti and Coull's interval, which does not shrink to nothing at 0% or 100%.
double sampling_error(double share, std::uint64_t samples) {
  const double padded = static_cast<double>(samples) + 4;
  const double centre = (share * static_cast<double>(samples) + 2) / padded;
  return 1.96 * std::sqrt(centre * (1 - centre) / padded);
}

}  // namespace cppbench::analysis
