#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace cppbench::device {

/// Puts the libraries' folders first in LD_LIBRARY_PATH. After them comes the value that `environment` gives
/// it, or else the one that the program would inherit.
void add_library_path(const std::vector<fs::path>& libraries, std::vector<std::string>& environment,
                      std::string inherited = "");

}  // namespace cppbench::device
