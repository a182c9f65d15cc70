#include "workflow/program_caches.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "project/products.h"
#include "project/word_files.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::workflow {
namespace {

using FileTime = ProgramCaches::Time;

// Files are stamped with the time of the kernel's last tick.
constexpr std::chrono::milliseconds kKernelTick{10};
constexpr int kDeepestCache = 3;

FileTime file_time_of(const statx_timestamp& stamp) {
  return FileTime(std::chrono::seconds(stamp.tv_sec) + std::chrono::nanoseconds(stamp.tv_nsec));
}

std::vector<fs::path> shared_cache_folders(const std::vector<std::string>& changes) {
  std::vector<fs::path> folders{"/tmp", "/var/tmp"};
  for (const std::string& entry : changed_environment(own_environment(), changes)) {
    const fs::path value = entry.substr(entry.find('=') + 1);
    if (starts_with_any(entry, {"TMPDIR=", "XDG_CACHE_HOME="})) folders.push_back(value);
    if (entry.starts_with("HOME=")) folders.push_back(value / ".cache");
  }
  return folders;
}

/// Whether the name, as far as its first digit, is a string in the program's binaries, arguments or
/// environment.
bool knows_name(const device::Launch& launch, std::string name) {
  constexpr std::size_t kShortestTellingName = 4;
  if (const std::size_t digit = name.find_first_of("0123456789"); digit >= kShortestTellingName)
    name = name.substr(0, digit);
  const auto holds = [&](std::string_view text) { return text.find(name) != std::string_view::npos; };
  return std::ranges::any_of(launch.invocation.arguments, holds) ||
         std::ranges::any_of(launch.invocation.environment, holds) ||
         std::ranges::any_of(launch.code_files,
                             [&](const fs::path& file) { return holds(MappedFile(file).bytes()); });
}

/// An agent that was killed in a run has left the real file aside, and the side's own in its place.
void undo_killed_run(const device::StandIn& stand_in) {
  const fs::path real = stand_in.file.native() + ".aside";
  fs::remove_all(stand_in.file);
  if (!fs::exists(real)) return;
  fs::remove_all(stand_in.place);
  fs::rename(real, stand_in.place);
}

}  // namespace

ProgramCaches::ProgramCaches(const project::Project& project, const std::string& target,
                             device::Device& device)
    : project_(project), device_(device), record_(project.workspace() / "caches" / target) {
  if (device_.is_remote()) return;
  for (const std::string& path : project::read_words(record_)) paths_.emplace_back(path);
}

ProgramCaches::~ProgramCaches() {
  if (device_.is_remote()) return;
  std::error_code never_made;
  for (const fs::path& file : stand_ins_) fs::remove_all(file, never_made);
}

bool ProgramCaches::learn(const device::Launch& launch, Time began, Time ended) {
  const std::size_t known = paths_.size();
  device_.is_remote() ? search_remote_device(launch) : search_this_machine(launch, began, ended);
  if (paths_.size() == known) return false;
  if (!device_.is_remote()) project::write_words(record_, {paths_.begin(), paths_.end()});
  return true;
}

void ProgramCaches::search_remote_device(device::Launch launch) {
  for (fs::path& file : launch.code_files) file = device_.host_copy(file, "").value();
  for (const fs::path& path : device_.files_made_by_runs()) {
    if (!stand_ins_.contains(path) && std::ranges::count(paths_, path) == 0 &&
        knows_name(launch, path.filename()))
      paths_.push_back(path);
  }
}

void ProgramCaches::search_this_machine(const device::Launch& launch, Time began, Time ended) {
  const auto search = [&](const fs::path& folder) {
    std::error_code gone;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, gone),
         end;
         entry != end; entry.increment(gone)) {
      const fs::path& path = entry->path();
      struct statx file {};
      statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME | STATX_UID, &file);
      const FileTime born = file_time_of(file.stx_btime);
      const bool is_new = born >= began - kKernelTick && born <= ended;
      const bool is_ours = path == project_.workspace() || stand_ins_.contains(path) ||
                           std::ranges::count(launch.code_files, path) > 0;
      if (is_new || is_ours || path.filename() == ".git" || entry.depth() == kDeepestCache)
        entry.disable_recursion_pending();
      if (!is_new || is_ours || file.stx_uid != geteuid() || std::ranges::count(paths_, path) > 0) continue;
      // An editor or another program may have made a file at the same moment.
      if (knows_name(launch, path.filename()) && !project::is_for_building(path) && !project_.tracks(path))
        paths_.push_back(path);
    }
  };
  search(launch.invocation.working_directory);
  for (const fs::path& folder : shared_cache_folders(launch.invocation.environment)) search(folder);
}

std::vector<device::StandIn> ProgramCaches::stand_ins(project::Side side) {
  std::vector<device::StandIn> all;
  for (const fs::path& path : paths_) {
    const std::string owner =
        fingerprint(record_.native() + (side == project::Side::candidate ? "" : " baseline"));
    const fs::path file =
        path.parent_path() / fmt::format(".{}.cppbench-{}", path.filename().native(), owner);
    if (stand_ins_.insert(file).second && !device_.is_remote()) undo_killed_run({path, file});
    all.push_back({path, file});
  }
  return all;
}

}  // namespace cppbench::workflow
