#include "import/perf/kernel.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "recording/platform.h"
#include "support/files.h"
#include "support/text.h"

namespace cppbench::import {
namespace {

std::string kernel_file(const char* path) { return access(path, R_OK) == 0 ? read_file(path) : ""; }

}  // namespace

recording::EmbeddedSymbols read_kallsyms(std::string_view text) {
  recording::EmbeddedSymbols kernel{.path = std::string(recording::kKernelPath), .absolute = true};
  for (const std::string& line : split(text, '\n')) {  // "address type name\t[module]"
    const std::size_t space = line.find(' ');
    if (space == std::string::npos || line.size() < space + 4) continue;
    const std::uint64_t address = parse_number<std::uint64_t>(line.substr(0, space), 16).value_or(0);
    if (address == 0 || std::string_view("tTwW").find(line[space + 1]) == std::string_view::npos) continue;
    kernel.symbols.push_back({address, 0, line.substr(space + 3, line.find('\t', space) - space - 3)});
  }
  auto& symbols = kernel.symbols;
  std::stable_sort(symbols.begin(), symbols.end(), [](auto& a, auto& b) { return a.address < b.address; });
  for (std::size_t i = 1; i < symbols.size(); ++i)
    symbols[i - 1].size = symbols[i].address - symbols[i - 1].address;
  return kernel;
}

bool is_running_kernel(const PerfHeader& header) {
  utsname system{};
  if (uname(&system) != 0 || header.kernel_release != system.release) return false;
  const auto build_id = header.build_ids.find(recording::kKernelPath);
  return build_id == header.build_ids.end() ||
         to_hex(kernel_file("/sys/kernel/notes")).find(build_id->second) != std::string::npos;
}

std::optional<KernelSymbols> running_kernel_symbols(std::string_view anchor, std::uint64_t address) {
  recording::EmbeddedSymbols kernel = read_kallsyms(kernel_file("/proc/kallsyms"));
  const auto found =
      std::find_if(kernel.symbols.begin(), kernel.symbols.end(), [&](auto& s) { return s.name == anchor; });
  if (found == kernel.symbols.end() || address == 0) return std::nullopt;
  const std::uint64_t shift = address - found->address;
  for (auto& symbol : kernel.symbols) symbol.address += shift;
  return KernelSymbols{std::move(kernel), shift != 0};
}

}  // namespace cppbench::import
