#include "report/exports/profile_stacks.h"

#include <cmath>
#include <unordered_map>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

std::string where_defined(const symbols::Function& function) {
  return function.file.empty() ? function.module : short_place(function.file, function.line);
}

}  // namespace

std::vector<std::string> distinct_function_names(const analysis::Profile& profile) {
  std::unordered_map<std::string_view, int> bearers;
  for (const auto& entry : profile.functions) ++bearers[entry.function.name];

  std::unordered_map<std::string, int> uses;
  std::vector<std::string> names;
  names.reserve(profile.functions.size());
  for (const auto& entry : profile.functions) {
    std::string name = entry.function.name.empty() ? "[unknown]" : entry.function.name;
    const std::string place = bearers[entry.function.name] > 1 ? where_defined(entry.function) : "";
    if (!place.empty()) name += fmt::format(" [{}]", place);
    if (const int use = ++uses[name]; use > 1) name += fmt::format(" #{}", use);
    names.push_back(printable(name));
  }
  return names;
}

std::vector<std::uint64_t> whole_node_weights(const analysis::Profile& profile,
                                              const std::function<double(const analysis::Cost&)>& figure) {
  std::vector<std::uint64_t> weights;
  weights.reserve(profile.tree.size());
  double exact_sum = 0;
  std::uint64_t whole_sum = 0;
  for (const analysis::TreeNode& node : profile.tree) {
    exact_sum += figure(node.figures.self);
    weights.push_back(std::llround(exact_sum) - whole_sum);
    whole_sum += weights.back();
  }
  return weights;
}

std::vector<std::uint64_t> whole_node_weights(const analysis::Profile& profile,
                                              const analysis::HeapFigure& figure) {
  return whole_node_weights(profile, [&](const analysis::Cost& cost) { return cost.heap.*figure.member; });
}

std::vector<std::uint32_t> stack_of_node(const analysis::Profile& profile, std::uint32_t node) {
  std::vector<std::uint32_t> functions;
  for (; node != analysis::TreeNode::kRoot; node = profile.tree[node].parent)
    functions.push_back(profile.tree[node].function);
  return functions;
}

void require_samples_for_export(const analysis::Profile& profile) {
  if (profile.quality.samples == 0)
    fail("the profile of {} has no samples to export. Profile it with `samples` in CPPBENCH_PASSES.",
         profile.name);
}

}  // namespace cppbench::report
