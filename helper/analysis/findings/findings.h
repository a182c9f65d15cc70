#pragma once

#include "analysis/annotate/kept_code.h"
#include "analysis/join.h"

namespace cppbench::analysis {

/// The few things that are most worth changing, by the time at stake. None is better than a guess.
std::vector<Finding> find_causes(const Profile& profile, const Evidence& evidence, const KeptCode& code,
                                 symbols::Symbolizer& symbolizer);

}  // namespace cppbench::analysis
