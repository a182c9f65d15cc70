#include "project/copy/source_copy.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "project/copy/harness_headers.h"
#include "project/copy/private_place.h"
#include "support/error.h"
#include "support/interrupt.h"

namespace cppbench::project {
namespace {

constexpr std::uintmax_t kLargestRelocatedText = 1 << 20;
constexpr std::time_t kTenYears = 10LL * 365 * 24 * 3600;

/// An index is a run of these, each followed by the path.
struct IndexRecord {
  std::uint64_t source_stamp;
  std::uint64_t copy_stamp;
  std::uint32_t path_size;
  std::uint32_t kind;
};

/// 0 if there is no such file.
std::uint64_t stamp_of(const fs::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 ? change_stamp(status) : 0;
}

}  // namespace

SourceCopy::SourceCopy(const Relocation& relocation, const TrackedFiles& tracked)
    : relocation_(relocation), tracked_(tracked) {
  if (fs::exists(index_file())) read_index();
}

fs::path SourceCopy::index_file() const { return notes_of(relocation_.mirror()) / "copies"; }

void SourceCopy::read_index() {
  const MappedFile file(index_file());
  IndexRecord record{};
  for (std::string_view rest = file.bytes(); rest.size() >= sizeof record;) {
    std::memcpy(&record, rest.data(), sizeof record);
    const std::string path(rest.substr(sizeof record, record.path_size));
    rest.remove_prefix(sizeof record + path.size());
    index_[path] = {{path, static_cast<SourceEntry::Kind>(record.kind), record.source_stamp},
                    record.copy_stamp};
  }
}

void SourceCopy::write_index() const {
  std::string bytes;
  for (const auto& [path, copied] : index_) {
    const IndexRecord record{copied.source.stamp, copied.copy_stamp, static_cast<std::uint32_t>(path.size()),
                             static_cast<std::uint32_t>(copied.source.kind)};
    bytes.append(reinterpret_cast<const char*>(&record), sizeof record).append(path);
  }
  write_file(index_file(), bytes);
}

bool SourceCopy::update(const CopyPlan& plan) {
  const bool is_first_copy = index_.empty();
  const std::vector<SourceEntry> entries = scan_sources(plan, tracked_, [&](const std::string& path) {
    const auto found = index_.find(path);
    return found == index_.end() ? nullptr : &found->second.source;
  });
  std::vector<const SourceEntry*> outdated;
  for (const SourceEntry& entry : entries) {
    const auto found = index_.find(entry.path);
    const bool is_same_kind = found != index_.end() && found->second.source.kind == entry.kind;
    if (is_same_kind) found->second.is_wanted = true;
    if (!is_same_kind || found->second.source.stamp != entry.stamp) outdated.push_back(&entry);
  }
  if (outdated.empty() && index_.size() == entries.size()) return true;

  if (!remove_unwanted()) return false;
  for (const SourceEntry* entry : outdated) {
    throw_if_interrupted();
    if (!make(*entry, is_first_copy)) return false;
  }
  // Paths are relocated last, because only those move that the mirror has.
  for (const SourceEntry* entry : outdated) {
    const fs::path copy = mirrored(relocation_.mirror(), entry->path);
    if (entry->kind == SourceEntry::Kind::file || entry->kind == SourceEntry::Kind::symlink) {
      relocate_file(copy, relocation_);
      changed_.push_back(entry->path);
    }
    index_[entry->path] = {*entry, stamp_of(copy)};
  }
  write_index();
  return true;
}

bool SourceCopy::is_as_we_left_it(const Copied& copied) const {
  const std::uint64_t stamp = stamp_of(mirrored(relocation_.mirror(), copied.source.path));
  return stamp == 0 || stamp == copied.copy_stamp;
}

bool SourceCopy::remove_unwanted() {
  std::vector<std::string> unwanted;
  for (const auto& [path, copied] : index_) {
    if (!copied.is_wanted) unwanted.push_back(path);
  }
  std::ranges::sort(unwanted, std::greater{});  // a folder after its content
  for (const std::string& path : unwanted) {
    const Copied& copied = index_.at(path);
    if (copied.source.kind == SourceEntry::Kind::file) {
      if (!is_as_we_left_it(copied)) return false;
      changed_.push_back(path);
    }
    std::error_code not_empty;  // a folder stays while the variant has files of its own in it
    fs::remove(mirrored(relocation_.mirror(), path), not_empty);
    index_.erase(path);
  }
  return true;
}

bool SourceCopy::make(const SourceEntry& entry, bool is_first_copy) {
  using Kind = SourceEntry::Kind;
  const fs::path copy = mirrored(relocation_.mirror(), entry.path);
  const fs::file_status present = fs::symlink_status(copy);
  if (entry.kind == Kind::folder || entry.kind == Kind::borrowed_objects) {
    if (fs::exists(present) && !fs::is_directory(present)) return false;
    fs::create_directories(copy);
    if (entry.kind == Kind::borrowed_objects) write_file(copy / "info/alternates", entry.path + '\n');
    return true;
  }

  const auto known = index_.find(entry.path);
  const bool is_variants_own =
      fs::exists(present) && (known == index_.end() || !is_as_we_left_it(known->second));
  if (is_variants_own && entry.kind != Kind::git_file) {
    if (entry.kind != Kind::file) return entry.kind == Kind::link || fs::is_symlink(present);
    return fs::is_regular_file(present) && have_same_content(entry.path, copy);
  }
  if (fs::exists(present)) {
    fs::remove(copy);
  } else if (known == index_.end() && !index_.contains(fs::path(entry.path).parent_path())) {
    fs::create_directories(copy.parent_path());
  }
  std::error_code gone;
  if (entry.kind == Kind::symlink) {
    fs::copy_symlink(entry.path, copy, gone);
  } else if (entry.kind == Kind::link || access(entry.path.c_str(), R_OK) != 0) {
    fs::create_symlink(entry.path, copy);
  } else {
    copy_file(entry.path, copy, is_first_copy);
  }
  return true;
}

void SourceCopy::copy_file(const fs::path& original, const fs::path& copy, bool is_first_copy) const {
  const Descriptor from = open_file(original, O_RDONLY);
  const Descriptor to = open_file(copy, O_WRONLY | O_CREAT | O_EXCL);
  struct stat status {};
  if (fstat(from.get(), &status) != 0) fail_errno("cannot read {}", original.string());
  if (ioctl(to.get(), FICLONE, from.get()) != 0)
    write_all(to, MappedFile(original).bytes(), relocation_.mirror());
  fchmod(to.get(), status.st_mode & ACCESSPERMS);

  // A later copy keeps the present time, so that the build tool sees the change. The first keeps the order of
  // the user's times. What is not tracked may be left from the user's own build, so it is made to look old.
  if (!is_first_copy) return;
  timespec times[2] = {{0, UTIME_OMIT}, status.st_mtim};
  if (!tracked_.holds(original) && times[1].tv_sec > kTenYears) times[1].tv_sec -= kTenYears;
  futimens(to.get(), times);
}

void relocate_file(const fs::path& file, const Relocation& relocation) {
  const fs::file_status status = fs::symlink_status(file);
  if (fs::is_symlink(status)) {
    const std::string target = fs::read_symlink(file);
    const std::string relocated = target.starts_with('/') ? relocation.everywhere(target) : target;
    if (relocated == target || relocated == file) return;
    fs::remove(file);
    fs::create_symlink(relocated, file);
  } else if (fs::is_regular_file(status) && fs::file_size(file) <= kLargestRelocatedText) {
    const std::string text = read_file(file);
    const std::string relocated =
        text.find('\0') == std::string::npos ? relocation.where_copied(text) + adapter_lines_for(file) : text;
    if (relocated == text) return;
    const fs::file_time_type time = fs::last_write_time(file);
    write_file(file, relocated);
    fs::permissions(file, status.permissions());
    fs::last_write_time(file, time);
  }
}

bool have_same_content(const fs::path& first, const fs::path& second) {
  return fs::is_regular_file(first) && fs::is_regular_file(second) &&
         fs::file_size(first) == fs::file_size(second) &&
         MappedFile(first).bytes() == MappedFile(second).bytes();
}

}  // namespace cppbench::project
