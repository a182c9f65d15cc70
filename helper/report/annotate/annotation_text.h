#pragma once

#include <string>

#include "analysis/annotate/annotation.h"

namespace cppbench::report {

enum class AnnotationView : std::uint8_t {
  instructions,
  mixed,  // assembly grouped under its source line
  source,
};

/// Without `whole`, long stretches of assembly that drew no samples are left out of a large function.
std::string annotation_to_text(const analysis::Annotation& annotation, AnnotationView view, bool whole,
                               std::size_t width);

}  // namespace cppbench::report
