#pragma once

#include <optional>
#include <string_view>

#include "import/perf/header.h"

/// A perf.data holds neither the kernel's symbols nor its vDSO. The running kernel has both, if it is the
/// same.
namespace cppbench::import {

inline constexpr std::string_view kKernelPath = "[kernel.kallsyms]";

/// Parses the text of /proc/kallsyms.
recording::EmbeddedSymbols read_kallsyms(std::string_view text);

bool is_running_kernel(const PerfHeader& header);

/// Moved so that `anchor` lies at `address`, as it did in the recorded boot. Nothing if addresses are hidden.
std::optional<recording::EmbeddedSymbols> running_kernel_symbols(std::string_view anchor,
                                                                 std::uint64_t address);

std::string_view running_vdso();

}  // namespace cppbench::import
