#include "project/confine/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <set>

namespace cppbench::project {
namespace {

// Newer than the headers of some supported systems.
constexpr std::uint64_t kMoveBetweenFolders = 1 << 13;  // since ABI 2
constexpr std::uint64_t kTruncate = 1 << 14;            // since ABI 3

constexpr std::uint64_t kChangeFolders = LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                                         LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                         LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
                                         LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
                                         LANDLOCK_ACCESS_FS_MAKE_SYM | kMoveBetweenFolders;

void allow_beneath(const Descriptor& rules, const std::string& path, std::uint64_t access) {
  const Descriptor place(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  const landlock_path_beneath_attr rule{.allowed_access = access, .parent_fd = place.get()};
  if (place) syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

/// Landlock can only allow, so the files that stay unreadable are singled out by allowing all around them.
void allow_reading(const Descriptor& rules, const std::string& path, const std::set<std::string>& except) {
  if (except.contains(path)) return;
  const auto below = except.lower_bound(path + '/');
  if (below == except.end() || !below->starts_with(path + '/'))
    return allow_beneath(rules, path, LANDLOCK_ACCESS_FS_READ_FILE);
  std::error_code unlisted;
  const fs::directory_iterator entries(path + '/', unlisted);
  if (unlisted) return allow_beneath(rules, path, LANDLOCK_ACCESS_FS_READ_FILE);
  for (const auto& entry : entries) allow_reading(rules, entry.path(), except);
}

}  // namespace

bool enforce_with_landlock(const Confinement& confinement) {
  // The first version forbids every move between folders, which builds need.
  const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 2) return false;
  const std::uint64_t write = LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= 3 ? kTruncate : 0);
  const std::uint64_t read = confinement.unreadable.empty() ? 0 : LANDLOCK_ACCESS_FS_READ_FILE;
  const landlock_ruleset_attr handled{.handled_access_fs = write | kChangeFolders | read};
  const Descriptor rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!rules) return false;

  for (const std::string& folder : confinement.writable)
    allow_beneath(rules, folder, handled.handled_access_fs);
  for (const char* folder : {"/dev", "/proc"}) allow_beneath(rules, folder, write);
  if (read != 0) allow_reading(rules, "", {confinement.unreadable.begin(), confinement.unreadable.end()});
  return syscall(SYS_landlock_restrict_self, rules.get(), 0) == 0;
}

}  // namespace cppbench::project
