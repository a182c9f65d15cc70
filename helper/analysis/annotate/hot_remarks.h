#pragma once

#include <span>

#include "analysis/annotate/kept_code.h"

namespace cppbench::analysis {

/// Gives the sources those of the compiler's remarks that bear on hot loops and hot calls.
void keep_hot_remarks(std::span<const fs::path> remark_folders, const Profile& profile, KeptCode& code);

}  // namespace cppbench::analysis
