#pragma once

#include "analysis/annotate/annotation.h"
#include "support/json_fwd.h"

namespace cppbench::report {

enum class AnnotationDetail : std::uint8_t {
  indexed,     // files and chains of inlined calls only by their indices, which keeps the page small
  spelled_out  // by name too, on each instruction
};

Json annotation_to_json(const analysis::Annotation& annotation, AnnotationDetail detail);

}  // namespace cppbench::report
