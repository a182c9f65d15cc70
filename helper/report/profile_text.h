#pragma once

#include <string>

#include "analysis/profile.h"

namespace cppbench::report {

/// The top functions, the hot call tree, waits and system calls, for a terminal of `width` columns.
std::string profile_text(const analysis::Profile& profile, std::size_t width);

/// Failed passes, and all that makes the data doubtful.
std::string profile_caveats_text(const analysis::Profile& profile);

/// The same for one side of a comparison, under a heading.
std::string side_caveats_text(std::string_view side, const analysis::Profile& profile);

}  // namespace cppbench::report
