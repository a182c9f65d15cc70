#include "report/exports/folded.h"

#include <algorithm>

#include "report/exports/profile_stacks.h"

namespace cppbench::report {

std::string to_folded(const analysis::Profile& profile) {
  require_samples_for_export(profile);
  std::vector<std::string> names = distinct_function_names(profile);
  // The format has no escape for its separator.
  for (std::string& name : names) std::replace(name.begin(), name.end(), ';', ':');

  const auto weights = whole_node_weights(profile, &analysis::Cost::weight);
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
