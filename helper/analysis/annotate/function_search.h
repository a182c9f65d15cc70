#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/annotate/kept_code.h"

namespace cppbench::analysis {

/// The functions that match a name best, the most sampled first. In falling order, a name matches: whole,
/// without its parameters, without its scopes and template arguments too, or as any part.
std::vector<std::uint32_t> find_functions(std::span<const KeptFunction> functions, const std::string& name);

}  // namespace cppbench::analysis
