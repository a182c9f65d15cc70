#include "workflow/choose_function.h"

#include "analysis/annotate/function_search.h"
#include "report/fit_name.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::workflow {
namespace {

std::string list_matches(const analysis::KeptCode& code, const std::vector<std::uint32_t>& matches) {
  constexpr std::size_t kMostListed = 30;
  constexpr std::size_t kNameColumns = 160;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < std::min(matches.size(), kMostListed); ++index)
    names.push_back(printable(code.functions[matches[index]].name));
  std::string list;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const analysis::KeptFunction& function = code.functions[matches[index]];
    list += fmt::format("\n{:4}  {:>9} samples  {}", index + 1, format_count(function.total_samples),
                        report::fit_name_among(names[index], names, kNameColumns));
    if (function.source >= 0)
      list += fmt::format("  {}:{}", printable(code.sources[function.source].path), function.line);
  }
  if (matches.size() > kMostListed) list += fmt::format("\n      and {} more", matches.size() - kMostListed);
  return list;
}

}  // namespace

std::uint32_t choose_function(const analysis::KeptCode& code, const std::string& name, int pick) {
  const std::vector<std::uint32_t> matches = analysis::find_functions(code.functions, name);
  if (matches.empty()) {
    std::vector<std::uint32_t> hottest = analysis::find_functions(code.functions, "");
    hottest.resize(std::min<std::size_t>(hottest.size(), 10));
    fail("no function in the profile matches '{}'.{}{}", printable(name),
         hottest.empty() ? "" : " These have the most samples:", list_matches(code, hottest));
  }
  if (pick == 0 && matches.size() == 1) return matches[0];
  if (pick >= 1 && pick <= std::ssize(matches)) return matches[pick - 1];
  fail("{} {} '{}'. Give more of the name, or choose with --pick and a number from this list:{}",
       matches.size(), matches.size() == 1 ? "function matches" : "functions match", printable(name),
       list_matches(code, matches));
}

}  // namespace cppbench::workflow
