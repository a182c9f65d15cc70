#include "support/installation.h"

#include "support/error.h"

namespace cppbench::installation {
namespace {

fs::path installed(const fs::path& relative) {
  const fs::path path = helper().parent_path().parent_path() / relative;
  if (!fs::exists(path))
    fail("{} is missing. The helper needs the files that were installed with it.", path.string());
  return fs::canonical(path);
}

}  // namespace

fs::path helper() {
  static const fs::path path = fs::read_symlink("/proc/self/exe");
  return path;
}

fs::path host_agent() { return installed("libexec/cppbench/cppbench-agent"); }

fs::path resource(const fs::path& relative) { return installed("share/cppbench" / relative); }

}  // namespace cppbench::installation
