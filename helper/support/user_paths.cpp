#include "support/user_paths.h"

#include <mutex>
#include <set>

#include "support/text.h"

namespace cppbench {
namespace {

std::mutex mirrors_mutex;
std::set<std::string> known_mirrors;

}  // namespace

void learn_mirror(const std::string& mirror) {
  const std::lock_guard lock(mirrors_mutex);
  known_mirrors.insert(mirror + '/');
}

std::string with_users_paths(std::string_view text) {
  const std::lock_guard lock(mirrors_mutex);
  std::string shown(text);
  for (const std::string& mirror : known_mirrors) shown = replaced(shown, mirror, "/");
  return shown;
}

}  // namespace cppbench
