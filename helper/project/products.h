#pragma once

#include <map>
#include <string>
#include <vector>

#include "project/file_api.h"

namespace cppbench::project {

/// A file or folder that a variant's build is declared to make.
struct Product {
  fs::path file;  // where the variant makes it
  /// A target that makes it. Empty if none does, as for the output of a rule that nothing uses.
  std::string target;
};

/// By the user's path for the same thing, with links resolved.
using Products = std::map<fs::path, Product>;

/// The targets' binaries, the outputs of custom commands, and the work folders of external projects.
Products read_products(const fs::path& mirror, const fs::path& build, const CodeModel& model);

/// Whether it is a source, a script or state of a build, or documentation, and so no input of a running
/// program.
bool is_for_building(const fs::path& path);

}  // namespace cppbench::project
