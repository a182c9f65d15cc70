#pragma once

#include "symbols/catalog.h"

namespace cppbench::symbols {

/// Whether a call instruction ends at this location. Nothing if its code is not at hand.
std::optional<bool> ends_a_call(const Location& location);

/// The function or PLT stub that the call ending at this location names. Null for an indirect call.
const Symbol* direct_callee(Location& location);

}  // namespace cppbench::symbols
