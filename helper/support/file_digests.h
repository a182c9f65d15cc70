#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "support/files.h"

namespace cppbench {

/// What the file system says of a regular file. It changes with every write, and with much else.
struct FileStamp {
  std::uint64_t size = 0;
  std::uint64_t inode = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;

  bool operator==(const FileStamp&) const = default;
};

/// Nothing for anything but a regular file, or a link to one.
std::optional<FileStamp> stamp_of(const fs::path& file);

/// Hashes files, and remembers each hash by the file's stamp, so that unchanged data is read only once.
class FileDigests {
 public:
  /// `memory` is the file that keeps the hashes from one command to the next.
  explicit FileDigests(fs::path memory);
  FileDigests(const FileDigests&) = delete;
  ~FileDigests();

  /// Nothing for a file that cannot be read.
  std::optional<std::uint64_t> of(const fs::path& file);

 private:
  struct Remembered {
    FileStamp stamp;
    std::uint64_t digest = 0;
  };

  void save() const;

  fs::path memory_;
  std::unordered_map<std::string, Remembered> remembered_;
  bool learnt_more_ = false;
};

}  // namespace cppbench
