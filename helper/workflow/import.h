#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace cppbench::workflow {

struct ImportRequest {
  fs::path file;  // "-" is stdin
  fs::path folder;
  std::string event;
  std::string process;
  std::vector<fs::path> library_folders;
  std::optional<fs::path> timeline_report;  // of the same run, to merge with
};

/// `cppbench import`
void import_recording(const ImportRequest& request);

}  // namespace cppbench::workflow
