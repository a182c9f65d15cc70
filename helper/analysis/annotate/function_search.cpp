#include "analysis/annotate/function_search.h"

#include <algorithm>

#include "symbols/names/mangling.h"
#include "symbols/names/short_name.h"

namespace cppbench::analysis {
namespace {

enum class NameMatch : std::uint8_t { none, part, unqualified, without_parameters, whole };

/// Cuts off the last group in brackets, and what follows it.
std::string_view before_last_group(std::string_view name, char opener, char closer) {
  int depth = 0;
  for (std::size_t at = name.rfind(closer) + 1; at-- > 0;) {
    depth += (name[at] == closer) - (name[at] == opener);
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

NameMatch match_name(std::string_view name, std::string_view wanted) {
  if (name == wanted) return NameMatch::whole;
  if (name.find(wanted) == std::string_view::npos) return NameMatch::none;
  if (name.ends_with("@plt")) return NameMatch::part;
  const std::string_view stem = before_last_group(name, '(', ')');
  if (stem == wanted) return NameMatch::without_parameters;
  for (const std::string_view form : {stem, stem.ends_with('>') ? before_last_group(stem, '<', '>') : stem}) {
    if (form.ends_with(wanted) &&
        (form == wanted || form.substr(0, form.size() - wanted.size()).ends_with("::"))) {
      return NameMatch::unqualified;
    }
  }
  return NameMatch::part;
}

}  // namespace

std::vector<std::uint32_t> find_functions(std::span<const KeptFunction> functions, const std::string& name) {
  // A name may be pasted from a linker's or another profiler's output.
  const std::string shortened =
      symbols::short_name(symbols::demangle(symbols::source_symbol(name)).value_or(name));
  std::vector<std::uint32_t> found;
  std::pair best(NameMatch::part, false);
  for (std::uint32_t index = 0; index < functions.size(); ++index) {
    const KeptFunction& function = functions[index];
    const std::pair rank(std::max(match_name(function.name, name), match_name(function.name, shortened)),
                         function.is_listed);
    if (rank > best) found.clear();
    if (rank >= best) found.push_back(index);
    best = std::max(best, rank);
  }
  std::stable_sort(found.begin(), found.end(), [&](std::uint32_t a, std::uint32_t b) {
    return functions[a].total_samples > functions[b].total_samples;
  });
  return found;
}

}  // namespace cppbench::analysis
