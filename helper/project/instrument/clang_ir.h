#pragma once

#include <string>
#include <string_view>

#include "project/instrument/excluded_paths.h"

namespace cppbench::project {

/// Edits the textual IR that Clang's front end gives for -finstrument-functions, before any pass has added
/// the hooks or inlined anything, so that the program links and counts as it does under GCC:
///
/// - A function whose body is only there to be inlined gets a real one, since its hooks take its address.
/// - Each landing pad tells the probe that the calls above its own function have ended.
/// - No hooks go into a constructor or destructor that hands over to its twin, into intrinsics and naked
///   functions, or into a function that is defined in an excluded file.
std::string prepare_ir_for_hooks(std::string_view ir, const ExcludedPaths& excluded);

}  // namespace cppbench::project
