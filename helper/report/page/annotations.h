#pragma once

#include "analysis/annotate/kept_code.h"
#include "support/json_fwd.h"

namespace cppbench::report {

/// An object that holds the hottest functions' annotations, keyed by index into the profile's functions.
Json annotations_for_page(const analysis::KeptCode& code);

}  // namespace cppbench::report
