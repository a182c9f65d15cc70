#pragma once

#include <optional>
#include <string_view>

#include "import/perf/header.h"

/// A perf.data lacks the kernel's symbols. The running kernel has them, if it is the same.
namespace cppbench::import {

/// Parses the text of /proc/kallsyms.
recording::EmbeddedSymbols read_kallsyms(std::string_view text);

bool is_running_kernel(const PerfHeader& header);

struct KernelSymbols {
  recording::EmbeddedSymbols symbols;
  bool moved = false;
};

/// Moved so that `anchor` lies at `address`, as it did in the recorded boot. Nothing if addresses are hidden.
std::optional<KernelSymbols> running_kernel_symbols(std::string_view anchor, std::uint64_t address);

}  // namespace cppbench::import
