#include "report/exports/folded.h"

#include <algorithm>

#include "report/exports/profile_stacks.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

std::vector<std::uint64_t> folded_weights(const analysis::Profile& profile, std::string_view weight) {
  if (weight.empty() && profile.quality.samples == 0 && profile.heap) weight = analysis::kAllocatedBytes.name;
  if (weight.empty()) {
    require_samples_for_export(profile);
    return whole_node_weights(profile, &analysis::Cost::weight);
  }
  std::vector<std::string> names;
  for (const analysis::HeapFigure& figure : analysis::kHeapFigures) {
    names.emplace_back(figure.name);
    if (figure.name != weight) continue;
    if (!profile.heap)
      fail("the profile of {} has no heap to export. Profile it with `heap` in CPPBENCH_PASSES.",
           profile.name);
    return whole_node_weights(profile, figure);
  }
  fail("there is no weight {}. Choose one of: {}", weight, join(names, ", "));
}

}  // namespace

std::string to_folded(const analysis::Profile& profile, std::string_view weight) {
  const auto weights = folded_weights(profile, weight);
  std::vector<std::string> names = distinct_function_names(profile);
  // The format has no escape for its separator.
  for (std::string& name : names) std::replace(name.begin(), name.end(), ';', ':');

  std::string text;
  for (std::uint32_t node = 0; node < weights.size(); ++node) {
    if (weights[node] == 0) continue;
    const auto stack = stack_of_node(profile, node);
    for (auto function = stack.rbegin(); function != stack.rend(); ++function)
      text.append(names[*function]) += ';';
    text.back() = ' ';
    text.append(std::to_string(weights[node])) += '\n';
  }
  return text;
}

}  // namespace cppbench::report
