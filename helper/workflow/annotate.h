#pragma once

#include <string>

namespace cppbench::workflow {

struct AnnotateRequest {
  std::string folder;
  std::string function;
  std::string view = "mixed";
  bool whole = false;
  bool json = false;
  int pick = 0;  // counts from 1; 0: the name must match only one function
};

/// Prints the annotation. It reads only the report folder, and the sources to see whether they have changed.
void annotate_function(const AnnotateRequest& request);

}  // namespace cppbench::workflow
