#include "analysis/timeline/budget.h"

#include <algorithm>
#include <map>

namespace cppbench::analysis::timeline {

std::vector<Untraced> choose_untraced(const recording::Counts& counts,
                                      std::span<const symbols::FunctionId> identities, std::uint64_t budget) {
  std::map<symbols::FunctionId, Untraced> by_function;
  for (std::uint32_t entry = 0; entry < identities.size(); ++entry) {
    Untraced& function = by_function[identities[entry]];
    function.function = identities[entry];
    function.entries.push_back(entry);
  }
  std::uint64_t traced_calls = 0;
  for (const recording::CountedContext& context : counts.contexts) {
    by_function[identities[context.function]].calls += context.calls_in_whole_run;
    traced_calls += context.calls_in_whole_run;
  }

  std::vector<Untraced> functions;
  functions.reserve(by_function.size());
  for (auto& [id, function] : by_function) functions.push_back(std::move(function));
  std::stable_sort(functions.begin(), functions.end(),
                   [](const Untraced& left, const Untraced& right) { return left.calls > right.calls; });
  auto kept = functions.begin();
  for (; traced_calls > budget; ++kept) traced_calls -= kept->calls;
  functions.erase(kept, functions.end());
  return functions;
}

}  // namespace cppbench::analysis::timeline
