#pragma once

#include <cstddef>
#include <string>

#include "analysis/profile.h"
#include "support/json_fwd.h"

/// What the reports say of a profile's ranks.
namespace cppbench::report {

/// For a profile that has ranks.
Json ranks_to_json(const analysis::Profile& profile);
analysis::RankProfile ranks_from_json(const Json& json, std::size_t function_count);

/// Empty for a profile without ranks.
std::string ranks_for_terminal(const analysis::Profile& profile);
std::string ranks_for_markdown(const analysis::Profile& profile);

}  // namespace cppbench::report
