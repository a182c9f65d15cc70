#include "agent/perf/kernel_symbols.h"

#include <algorithm>

#include "agent/system.h"

namespace cppbench::agent {

std::vector<std::string> kernel_symbols_for(const std::set<std::uint64_t>& addresses) {
  if (addresses.empty()) return {};
  const std::string text = read_text("/proc/kallsyms");
  std::vector<std::pair<std::uint64_t, std::string_view>> starts;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::uint64_t address = leading_number(take_word(line), 16);
    take_word(line);
    if (address != 0) starts.emplace_back(address, take_word(line));
  }
  std::stable_sort(starts.begin(), starts.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });

  std::vector<std::string> symbols;
  for (std::size_t index = 0; index + 1 < starts.size(); ++index) {
    const auto& [start, name] = starts[index];
    const std::uint64_t end = starts[index + 1].first;
    // A return address may lie just past the function that made the call.
    const auto inside = addresses.lower_bound(start);
    if (start != end && inside != addresses.end() && *inside <= end)
      symbols.push_back(
          std::to_string(start).append(" ").append(std::to_string(end - start)).append(" ").append(name));
  }
  return symbols;
}

}  // namespace cppbench::agent
