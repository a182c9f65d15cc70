#include "project/copy/private_place.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "project/paths.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr const char* kOwnerFile = "build-tree";

/// Not our own name: many a project drops every path with "bench" in it from its globs.
constexpr std::string_view kPlacesName = "cpb-mirrors";

/// A build tree lists its places, so one that was deleted and made again owns none. There is more than one
/// where several users share the tree.
fs::path place_list(const fs::path& build) { return build / "cppbench/variants/places"; }

std::vector<std::string> listed_places(const fs::path& build) {
  return fs::exists(place_list(build)) ? split(trim(read_file(place_list(build))), '\n')
                                       : std::vector<std::string>{};
}

bool is_listed(const fs::path& place, const fs::path& build) {
  const std::vector<std::string> places = listed_places(build);
  return std::ranges::find(places, place.native()) != places.end();
}

/// A project that builds under the user's path has to build under this one too. So it adds no character that
/// a script must quote, and no folder that projects filter out of their globs.
bool is_harmless_prefix(const std::string& path) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-").find(letter) != std::string_view::npos;
  };
  return std::ranges::all_of(path, is_plain) && path.find("/build") == std::string::npos;
}

bool make_private_folder(const fs::path& folder) {
  std::error_code refused;
  fs::create_directories(folder.parent_path(), refused);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  struct statvfs disk {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         ((status.st_mode & ALLPERMS) == S_IRWXU || chmod(folder.c_str(), S_IRWXU) == 0) &&
         statvfs(folder.c_str(), &disk) == 0 && (disk.f_flag & (ST_NOEXEC | ST_RDONLY)) == 0;
}

/// Under sudo, HOME may still name the folder of the user who called it.
bool is_ours(fs::path folder) {
  struct stat status {};
  while (stat(folder.c_str(), &status) != 0 && folder.has_relative_path()) folder = folder.parent_path();
  return status.st_uid == geteuid() && folder.has_relative_path();
}

fs::path folder_of_places(const fs::path& build, const fs::path& sources) {
  std::vector<fs::path> choices;
  if (const auto cache = environment_variable("XDG_CACHE_HOME"))
    choices.push_back(fs::path(*cache) / kPlacesName);
  if (const auto home = environment_variable("HOME"); home && is_ours(*home))
    choices.push_back(fs::path(*home) / ".cache" / kPlacesName);
  for (const std::string& shared : {std::string("/var/tmp"), environment_variable("TMPDIR").value_or("/tmp")})
    choices.emplace_back(fmt::format("{}/{}-{}", shared, kPlacesName, geteuid()));

  for (const fs::path& choice : choices) {
    std::error_code unusable;
    fs::path folder = fs::weakly_canonical(choice.parent_path(), unusable) / choice.filename();
    if (!unusable && choice.is_absolute() && is_harmless_prefix(folder) && !is_inside(folder, build) &&
        !is_inside(folder, sources) && make_private_folder(folder))
      return folder;
  }
  fail(
      "there is no place to build variants in. Set XDG_CACHE_HOME to a folder of yours outside the project, "
      "in which programs may run and whose path holds only letters, digits and ._-");
}

void remove_if_abandoned(const fs::path& place) try {
  if (is_listed(place, read_file(place / kOwnerFile))) return;
  const Descriptor lock = open_file(place, O_RDONLY);
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) return;
  // The owner's name goes last, so that the next command finishes a removal that was killed.
  for (const auto& entry : fs::directory_iterator(place)) {
    if (entry.path().filename() != kOwnerFile) remove_built_folder(entry);
  }
  fs::remove_all(place);
} catch (const std::exception&) {
  // It is no place of ours, or its build tree cannot be looked at. Neither concerns this command.
}

}  // namespace

void remove_built_folder(const fs::path& folder) {
  std::error_code refused;
  fs::remove_all(folder, refused);
  if (!refused) return;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink() && entry.is_directory())
      fs::permissions(entry, fs::perms::owner_all, fs::perm_options::add);
  }
  fs::remove_all(folder);
}

fs::path claim_private_place(const fs::path& build, const fs::path& sources) {
  const fs::path folder = folder_of_places(build, sources);
  const FileLock one_at_a_time(folder);
  for (const auto& entry : fs::directory_iterator(folder)) remove_if_abandoned(entry);

  fs::path place = folder / fingerprint(build.native());
  if (!is_listed(place, build)) {
    std::vector<std::string> places = listed_places(build);
    if (places.empty())
      fs::remove_all(place_list(build).parent_path());  // CppBench 0.1 built its variants there
    places.push_back(place);
    write_file(place_list(build), join(places, "\n") + '\n');
  }
  write_file_if_changed(place / kOwnerFile, build.native());
  static std::vector<Descriptor> claims;
  flock(claims.emplace_back(open_file(place, O_RDONLY)).get(), LOCK_SH);
  return place;
}

}  // namespace cppbench::project
