#pragma once

#include <span>
#include <vector>

#include "analysis/annotate/kept_code.h"

namespace cppbench::analysis {

/// Longer than this, the lines between a function's first and last are not all its own, as after #line.
inline constexpr std::uint32_t kLongestFunctionText = 5000;
/// How far past a function's last line with code its closing brace is looked for.
inline constexpr std::uint32_t kClosingLines = 12;

/// Reads the text of the functions in the bodies, and no more of their files.
std::vector<KeptSource> keep_sources(const KeptCode& code,
                                     std::span<const symbols::CodeBodies::SourceFile> files);

/// False for a file that is no longer there, as when the report was moved to another machine.
bool differs_from_file(const KeptSource& source);

}  // namespace cppbench::analysis
