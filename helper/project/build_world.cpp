#include "project/build_world.h"

#include <algorithm>
#include <set>

#include "project/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

/// These reach a cache or a credential agent, which must be today's, and change nothing in the program.
bool is_taken_from_this_command(std::string_view variable) {
  return starts_with_any(variable, {"CCACHE_", "SCCACHE_", "DISTCC_", "SSH_AUTH_SOCK=", "GIT_ASKPASS="});
}

std::vector<std::string> build_environment(const UserTree& user) {
  std::vector<std::string> environment = user.record.environment;
  std::erase_if(environment, [](const std::string& entry) {
    return starts_with_any(entry, {"CCACHE_DISABLE=", "SSH_AUTH_SOCK="}) ||
           (is_about_the_command(entry) && !is_taken_from_this_command(entry));
  });
  std::vector<std::string> current = own_environment();
  std::erase_if(current, [](const std::string& entry) { return !is_taken_from_this_command(entry); });
  return changed_environment(std::move(environment), current);
}

std::string value_in(const std::vector<std::string>& environment, const std::string& name) {
  const auto entry =
      std::ranges::find_if(environment, [&](auto& text) { return text.starts_with(name + '='); });
  return entry == environment.end() ? "" : entry->substr(name.size() + 1);
}

/// Empty if ccache has never been used.
fs::path ccache_folder(const std::vector<std::string>& environment) {
  std::error_code refused;
  fs::path folder = value_in(environment, "CCACHE_DIR");
  if (!folder.empty()) {
    fs::create_directories(folder, refused);
  } else if (const auto ccache = find_on_path("ccache")) {
    static const std::string configured =
        run_command({{*ccache, "--get-config", "cache_dir"}, environment}).output;
    folder = trim(configured);
  }
  return fs::is_directory(folder, refused) ? folder : fs::path();
}

}  // namespace

bool is_about_the_command(std::string_view variable) {
  // An outer make's jobserver is closed to us, and its options, such as -n or -B, are not meant for us.
  static const std::set<std::string_view> names{
      "MAKEFLAGS",    "MFLAGS",         "MAKELEVEL",
      "MAKE_TERMOUT", "MAKE_TERMERR",   "VERBOSE",
      "NINJA_STATUS", "CLICOLOR_FORCE", "PWD",
      "OLDPWD",       "SHLVL",          "_",
      "GIT_DIR",      "GIT_WORK_TREE",  "GIT_INDEX_FILE",
      "GIT_PREFIX",   "GIT_COMMON_DIR", "CMAKE_BUILD_PARALLEL_LEVEL"};
  return names.contains(variable.substr(0, variable.find('='))) || is_taken_from_this_command(variable) ||
         variable.starts_with("_CPPBENCH_") ||
         (variable.starts_with("CPPBENCH_") && !variable.starts_with("CPPBENCH_HELPER="));
}

std::vector<fs::path> shared_caches(const UserTree& user) {
  const std::vector<std::string> environment = build_environment(user);
  const std::string home = value_in(environment, "HOME");
  std::vector<fs::path> folders{ccache_folder(environment), value_in(environment, "SCCACHE_DIR"),
                                home + "/.cache/sccache", value_in(environment, "DISTCC_DIR"),
                                home + "/.distcc"};
  // CPM takes a lock in its cache even to read it. A cache among the sources is copied with them.
  if (const fs::path cpm = user.value("CPM_SOURCE_CACHE");
      cpm.is_absolute() && !is_inside(real_path(cpm), user.top))
    folders.push_back(cpm);
  folders.insert(folders.end(), user.writable.begin(), user.writable.end());

  std::error_code unreadable;
  std::erase_if(folders, [&](const fs::path& folder) { return !fs::is_directory(folder, unreadable); });
  std::ranges::transform(folders, folders.begin(), real_path);
  return folders;
}

Confinement confine_to(const UserTree& user, const std::vector<fs::path>& folders,
                       const fs::path& refusal_log) {
  const std::string temporary = user.place / "tmp";
  Confinement confinement{
      .environment = build_environment(user), .writable = {temporary}, .refusal_log = refusal_log};
  confinement.writable.insert(confinement.writable.end(), folders.begin(), folders.end());
  for (const std::string& folder : confinement.writable) fs::create_directories(folder);
  for (const fs::path& folder : shared_caches(user)) confinement.writable.push_back(folder);
  // Semaphores live there.
  if (!is_inside(user.top, "/dev/shm") && !is_inside(user.real_build, "/dev/shm"))
    confinement.writable.emplace_back("/dev/shm");

  std::vector<std::string> changes{"TMPDIR=" + temporary, "CCACHE_TEMPDIR=" + temporary, "TMP", "TEMP"};
  changes.insert(changes.end(), kNoPrompts.begin(), kNoPrompts.end());
  if (ccache_folder(confinement.environment).empty()) changes.emplace_back("CCACHE_DISABLE=1");
  confinement.environment = changed_environment(std::move(confinement.environment), changes);
  return confinement;
}

}  // namespace cppbench::project
