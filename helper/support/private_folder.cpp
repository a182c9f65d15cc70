#include "support/private_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.h"

namespace cppbench {
namespace {

/// `read` returns when our end of the pipe closes. The agent may still be writing at that moment.
constexpr char kRemoverScript[] =
    R"(trap '' HUP INT TERM; read -r _; rm -rf "$0" || { sleep 1; rm -rf "$0"; })";

/// An empty folder is left alone, since its owner may not have locked it yet.
void remove_abandoned(const fs::path& pattern) {
  const std::string name = pattern.filename();
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(pattern.parent_path(), ignored)) {
    const std::string other = entry.path().filename();
    if (other.size() != name.size() || !other.starts_with(name.substr(0, name.rfind('-') + 1))) continue;
    const Descriptor folder(open(entry.path().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    if (fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() &&
        !fs::is_empty(entry.path(), ignored) && flock(folder.get(), LOCK_EX | LOCK_NB) == 0)
      fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace

PrivateFolder::PrivateFolder(const fs::path& prefix) {
  std::string name = fs::absolute(prefix).string() + "-XXXXXX";
  remove_abandoned(name);
  if (mkdtemp(name.data()) == nullptr) fail_errno("cannot create {}", name);
  path_ = name;
  in_use_.emplace(path_);
  remover_.emplace(Command{.arguments = {"/bin/sh", "-c", kRemoverScript, name}});
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace cppbench
