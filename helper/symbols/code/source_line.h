#pragma once

#include "symbols/symbolizer.h"

namespace cppbench::symbols {

struct SourceLine {
  std::string file;  // empty if not known
  std::uint32_t line = 0;
};

/// The line of `function` that a location belongs to: its own code there, or its call of what was inlined.
SourceLine line_in_function(Symbolizer& symbolizer, LocationId location, FunctionId function);

}  // namespace cppbench::symbols
