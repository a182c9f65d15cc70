#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace cppbench {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

/// open(2) with O_CLOEXEC; fails with the path and the cause.
Descriptor open_file(const fs::path& path, int flags);
void write_all(const Descriptor& file, std::string_view bytes, const fs::path& name_for_errors);

std::string read_file(const fs::path& path);

/// Writes a file of any size so that readers see the old content or the new, never a part.
class OutputFile {
 public:
  explicit OutputFile(fs::path path);
  OutputFile(const OutputFile&) = delete;
  ~OutputFile();

  /// Unbuffered: hand over large blocks.
  void write(std::string_view bytes);
  void commit();

 private:
  fs::path path_;
  fs::path partial_;  // empty when the path is a pipe or a device, which is written directly
  Descriptor file_;
};

void write_file(const fs::path& path, std::string_view bytes);
/// Keeps the file's time stamp when nothing changes, so that nothing is rebuilt.
void write_file_if_changed(const fs::path& path, std::string_view bytes);
/// For a file that stands in for a build's output. If a killed run leaves it in that place, the build tool
/// finds it out of date.
void backdate(const fs::path& path);

/// A whole file, mapped read-only.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

/// A folder that is emptied on creation and removed on destruction. Its name is fixed, so that what a killed
/// process left behind goes with the next run; the caller holds a lock that makes the name its own.
class ScratchFolder {
 public:
  explicit ScratchFolder(fs::path path);
  ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// An exclusive lock on a file or folder. The kernel releases it if the process dies.
class FileLock {
 public:
  /// Waits for the lock, and calls `on_wait` first if somebody else has it.
  explicit FileLock(const fs::path& path, const std::function<void()>& on_wait = {});

 private:
  Descriptor file_;
};

/// Sixteen hex digits that change with the content. Not cryptographic.
std::string fingerprint(std::string_view bytes);

}  // namespace cppbench
