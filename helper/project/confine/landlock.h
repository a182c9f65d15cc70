#pragma once

#include "project/confine/confinement.h"

namespace cppbench::project {

/// Has the kernel deny this process and its descendants what the confinement does not allow. Returns false if
/// the kernel cannot.
bool enforce_with_landlock(const Confinement& confinement);

}  // namespace cppbench::project
