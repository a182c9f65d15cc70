#pragma once

#include "support/files.h"

/// Where the helper's own files are. A build tree has the same layout as an installation.
namespace cppbench::installation {

fs::path helper();
/// The agent that was built for this machine together with the helper.
fs::path host_agent();
/// A file or folder under cmake/, runtime/ or templates/.
fs::path resource(const fs::path& relative);

}  // namespace cppbench::installation
