#include "support/file_digests.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cstring>
#include <ctime>
#include <memory>

#include "support/error.h"
#include "support/interrupt.h"

namespace cppbench {
namespace {

constexpr std::string_view kDigestsHeader = "cppbench digests 1\n";
constexpr std::int64_t kNsInSecond = 1'000'000'000;

std::int64_t as_nanoseconds(const timespec& time) { return time.tv_sec * kNsInSecond + time.tv_nsec; }

/// A file that is written again within one tick of the file system's clock keeps its stamp.
bool has_settled(const FileStamp& stamp) {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  const bool has_coarse_clock = stamp.changed_ns % kNsInSecond == 0;
  return as_nanoseconds(now) - stamp.changed_ns > (has_coarse_clock ? 2 * kNsInSecond : kNsInSecond / 50);
}

std::optional<std::uint64_t> hash_content(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(),
                                                                              XXH3_freeState);
  XXH3_64bits_reset(state.get());
  std::array<char, 1 << 17> block;
  while (const ssize_t size = read(file.get(), block.data(), block.size())) {
    throw_if_interrupted();
    if (size < 0) return std::nullopt;
    XXH3_64bits_update(state.get(), block.data(), size);
  }
  return XXH3_64bits_digest(state.get());
}

}  // namespace

std::optional<FileStamp> stamp_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileStamp{static_cast<std::uint64_t>(status.st_size), status.st_ino, as_nanoseconds(status.st_mtim),
                   as_nanoseconds(status.st_ctim)};
}

// After the header, each entry is the bytes of a Remembered and then its path, which a null byte ends.
FileDigests::FileDigests(fs::path memory) : memory_(std::move(memory)) {
  const std::string bytes = access(memory_.c_str(), R_OK) == 0 ? read_file(memory_) : "";
  if (!bytes.starts_with(kDigestsHeader)) return;
  for (std::size_t at = kDigestsHeader.size(); at + sizeof(Remembered) < bytes.size();) {
    const std::string path = bytes.c_str() + at + sizeof(Remembered);
    std::memcpy(&remembered_[path], bytes.data() + at, sizeof(Remembered));
    at += sizeof(Remembered) + path.size() + 1;
  }
}

FileDigests::~FileDigests() {
  try {
    if (learnt_more_) save();
  } catch (...) {
    // The files are then read once more next time, and nothing else is lost.
  }
}

std::optional<std::uint64_t> FileDigests::of(const fs::path& file) {
  const std::optional<FileStamp> stamp = stamp_of(file);
  if (!stamp) return std::nullopt;
  const auto known = remembered_.find(file.native());
  if (known != remembered_.end() && known->second.stamp == *stamp) return known->second.digest;
  const bool may_be_remembered = has_settled(*stamp);
  const std::optional<std::uint64_t> digest = hash_content(file);
  if (digest && may_be_remembered) {
    remembered_[file.native()] = {*stamp, *digest};
    learnt_more_ = true;
  }
  return digest;
}

void FileDigests::save() const {
  std::string bytes(kDigestsHeader);
  for (const auto& [path, entry] : remembered_) {
    if (stamp_of(path) != entry.stamp) continue;
    bytes.append(reinterpret_cast<const char*>(&entry), sizeof entry).append(path) += '\0';
  }
  const FileLock one_writer(memory_.string() + ".lock");
  write_file(memory_, bytes);
}

}  // namespace cppbench
