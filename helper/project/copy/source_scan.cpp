#include "project/copy/source_scan.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <memory>

#include "support/interrupt.h"

namespace cppbench::project {
namespace {

// What git does not track and exceeds these is a data set, a toolchain or the like. It is linked.
constexpr std::int64_t kLargestUntrackedFile = 32 << 20;
constexpr std::uintmax_t kLargestUntrackedFolder = 1 << 30;
constexpr std::size_t kMostUntrackedEntries = 20'000;

struct Listed {
  std::string name;
  struct stat status;
};

/// Empty for a folder that cannot be read.
std::vector<Listed> list_folder(const std::string& path) {
  throw_if_interrupted();
  std::vector<Listed> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    Listed listed{entry->d_name, {}};
    if (listed.name != "." && listed.name != ".." &&
        fstatat(dirfd(folder.get()), entry->d_name, &listed.status, AT_SYMLINK_NOFOLLOW) == 0)
      entries.push_back(std::move(listed));
  }
  return entries;
}

bool lists(const std::vector<Listed>& entries, std::string_view name) {
  return std::ranges::any_of(entries, [&](const Listed& entry) { return entry.name == name; });
}

bool has_path_below(const std::set<std::string>& paths, const std::string& folder) {
  const auto next = paths.lower_bound(folder + '/');
  return next != paths.end() && next->starts_with(folder + '/');
}

/// What CMake leaves in a source folder that it builds in.
bool is_state_of_a_build(std::string_view name) {
  return name == "CMakeCache.txt" || name == "CMakeFiles" || name == ".cmake" || name == "Makefile" ||
         name.ends_with(".ninja") || name.starts_with(".ninja_");
}

class SourceScanner {
 public:
  using Kind = SourceEntry::Kind;
  using Known = std::function<const SourceEntry*(const std::string&)>;

  SourceScanner(const CopyPlan& plan, const TrackedFiles& tracked, const Known& known)
      : plan_(plan), tracked_(tracked), known_(known) {}

  std::vector<SourceEntry> scan() && {
    link_content("");
    for (const std::string& root : plan_.copied) {
      struct stat status {};
      if (!reached_.contains(root) && lstat(root.c_str(), &status) == 0) copy(root, status, false);
    }
    return std::move(entries_);
  }

 private:
  bool leads_to_private_files(const std::string& folder) const {
    return has_path_below(plan_.copied, folder) || has_path_below(plan_.left_out, folder);
  }

  void link_content(const std::string& folder) {
    for (const Listed& entry : list_folder(folder + '/')) {
      std::string path = folder + '/' + entry.name;
      if (plan_.left_out.contains(path) || plan_.copied.contains(path) || entry.name == ".git") continue;
      const bool opens = S_ISDIR(entry.status.st_mode) && leads_to_private_files(path);
      entries_.push_back({path, opens ? Kind::folder : Kind::link});
      if (opens) link_content(path);
    }
  }

  void copy(const std::string& path, const struct stat& status, bool in_git) {
    if (plan_.copied.contains(path)) reached_.insert(path);
    if (S_ISDIR(status.st_mode)) {
      copy_folder(path, in_git);
    } else if (S_ISLNK(status.st_mode)) {
      entries_.push_back({path, Kind::symlink, change_stamp(status)});
    } else if (!S_ISREG(status.st_mode) || (!in_git && is_large_file(path, status))) {
      entries_.push_back({path, Kind::link, change_stamp(status)});
    } else {
      entries_.push_back({path, in_git ? Kind::git_file : Kind::file, change_stamp(status)});
    }
  }

  void copy_folder(const std::string& folder, bool in_git) {
    if (!in_git && is_large_folder(folder)) return entries_.push_back({folder, Kind::link});
    const std::vector<Listed> content = list_folder(folder);
    const bool is_built_in = lists(content, "CMakeCache.txt") && lists(content, "CMakeFiles");
    if (is_built_in && !lists(content, "CMakeLists.txt") && !leads_to_private_files(folder))
      return entries_.push_back({folder, Kind::link});

    entries_.push_back({folder, Kind::folder});
    const bool is_repository = lists(content, "HEAD") && lists(content, "objects") && lists(content, "refs");
    for (const Listed& entry : content) {
      const std::string path = folder + '/' + entry.name;
      if (plan_.left_out.contains(path) || (is_built_in && is_state_of_a_build(entry.name))) continue;
      if (is_repository && (entry.name == "objects" || entry.name == "lfs")) {
        entries_.push_back({path, entry.name == "lfs" ? Kind::link : Kind::borrowed_objects});
      } else {
        copy(path, entry.status, in_git || is_repository);
      }
    }
  }

  bool is_large_file(const std::string& path, const struct stat& status) const {
    if (status.st_size <= kLargestUntrackedFile) return false;
    const SourceEntry* known = known_(path);
    if (known != nullptr && known->stamp == change_stamp(status)) return known->kind == Kind::link;
    return !tracked_.holds(path);
  }

  /// Only the topmost folder that is not tracked is judged, and as a whole.
  bool is_large_folder(const fs::path& folder) const {
    if (const SourceEntry* known = known_(folder); known != nullptr && known->stamp == 0)
      return known->kind == Kind::link;
    if (folder.filename() == ".git" || leads_to_private_files(folder) || tracked_.holds(folder) ||
        !tracked_.holds(folder.parent_path()))
      return false;
    std::uintmax_t bytes = 0;
    std::size_t count = 0;
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(folder, unreadable), end; entry != end;
         entry.increment(unreadable)) {
      if (entry->is_regular_file(unreadable) && !entry->is_symlink(unreadable))
        bytes += entry->file_size(unreadable);
      if (bytes > kLargestUntrackedFolder || (tracked_.is_known() && ++count > kMostUntrackedEntries))
        return true;
    }
    return false;
  }

  const CopyPlan& plan_;
  const TrackedFiles& tracked_;
  const Known& known_;
  std::set<std::string> reached_;
  std::vector<SourceEntry> entries_;
};

}  // namespace

std::uint64_t change_stamp(const struct stat& status) {
  constexpr std::uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
  std::uint64_t stamp = status.st_ino;
  for (const std::int64_t field : {std::int64_t{status.st_size}, std::int64_t{status.st_mtim.tv_sec},
                                   std::int64_t{status.st_mtim.tv_nsec}, std::int64_t{status.st_ctim.tv_sec},
                                   std::int64_t{status.st_ctim.tv_nsec}})
    stamp = stamp * kOddMultiplier + field;
  return stamp;
}

std::vector<SourceEntry> scan_sources(const CopyPlan& plan, const TrackedFiles& tracked,
                                      const std::function<const SourceEntry*(const std::string&)>& known) {
  return SourceScanner(plan, tracked, known).scan();
}

}  // namespace cppbench::project
