#include "analysis/join_check.h"

#include <set>

#include "support/text.h"
#include "support/warnings/profile.h"

namespace cppbench::analysis {

void check_join(Profile& profile) {
  constexpr double kShareWorthAWarning = 0.01;
  constexpr std::size_t kNamesInWarning = 3;

  // Excluded and prebuilt code has no counts either, but there the whole file has none.
  std::set<std::pair<std::string_view, std::string_view>> counted_files;
  for (const FunctionProfile& entry : profile.functions) {
    if (entry.figures.calls) counted_files.emplace(entry.function.module, entry.function.file);
  }
  if (counted_files.empty() || profile.total <= 0) return;

  double weight = 0;
  std::vector<std::string> heaviest;
  for (const auto& [id, function, category, figures, traced, simulated] : profile.functions) {
    if (category != Category::user || figures.calls || figures.self.samples == 0 || function.file.empty() ||
        !counted_files.contains({function.module, function.file}))
      continue;
    weight += figures.self.weight;
    if (heaviest.size() < kNamesInWarning) heaviest.push_back(function.name);
  }
  const double share = profile.quality.uncounted_share.emplace(weight / profile.total);
  if (share >= kShareWorthAWarning && !profile.quality.partial)
    add_warnings(profile.quality.warnings,
                 {warnings::kSampledButNotCounted(100 * share, join(heaviest, ", "))});
}

}  // namespace cppbench::analysis
