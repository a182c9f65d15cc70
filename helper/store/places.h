#pragma once

#include <string>

#include "support/files.h"

namespace cppbench::store {

/// Where a command's results go.
struct Destination {
  fs::path folder;
  std::string name;
  fs::path workspace;     // of the build tree; empty for a recording of some other program
  bool declared = false;  // by cppbench_add, under this name
  bool is_case = false;
};

fs::path reports_of(const fs::path& build);

Destination benchmark_destination(const fs::path& build, const std::string& name, bool declared);

/// A case's folder follows from its name alone, so that its history goes on whichever cases are measured.
Destination case_destination(const Destination& benchmark, const std::string& case_name);

/// Fails if a report in this folder, which the user chose, would replace something that is not CppBench's.
Destination chosen_destination(const fs::path& folder);

/// Holds the error of a benchmark whose last timing failed. It lies beside the report folder.
fs::path error_note_of(const fs::path& folder);

}  // namespace cppbench::store
