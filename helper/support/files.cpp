#include "support/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>

#include "support/error.h"
#include "support/interrupt.h"

namespace cppbench {

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor open_file(const fs::path& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file) fail_errno("cannot {} {}", (flags & O_ACCMODE) == O_RDONLY ? "read" : "write", path.string());
  return file;
}

void write_all(const Descriptor& file, std::string_view bytes, const fs::path& name_for_errors) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EINTR) {
      throw_if_interrupted();
    } else {
      fail_errno("cannot write {}", name_for_errors.string());
    }
  }
}

std::string read_file(const fs::path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  std::string content;
  std::array<char, 1 << 16> block;
  while (const ssize_t size = read(file.get(), block.data(), block.size())) {
    throw_if_interrupted();
    if (size < 0) fail_errno("cannot read {}", path.string());
    content.append(block.data(), size);
  }
  return content;
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (fs::is_other(path_)) {
    file_ = open_file(path_, O_WRONLY);
    return;
  }
  if (fs::is_symlink(path_)) path_ = fs::weakly_canonical(path_);
  if (path_.has_parent_path()) fs::create_directories(path_.parent_path());
  partial_ = path_.string() + ".cppbench-partial";
  file_ = Descriptor(open(partial_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file_) fail_errno("cannot write {}", path_.string());
}

OutputFile::~OutputFile() {
  if (!partial_.empty()) unlink(partial_.c_str());
}

void OutputFile::write(std::string_view bytes) { write_all(file_, bytes, path_); }

void OutputFile::commit() {
  if (partial_.empty()) return;
  if (rename(partial_.c_str(), path_.c_str()) != 0) fail_errno("cannot write {}", path_.string());
  partial_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void write_file_if_changed(const fs::path& path, std::string_view bytes) {
  if (!fs::exists(path) || read_file(path) != bytes) write_file(path, bytes);
}

void backdate(const fs::path& path) {
  fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::years(30));
}

MappedFile::MappedFile(const fs::path& path) {
  const Descriptor file = open_file(path, O_RDONLY | O_NONBLOCK);
  struct stat status {};
  if (fstat(file.get(), &status) != 0) fail_errno("cannot read {}", path.string());
  if (!S_ISREG(status.st_mode)) fail("cannot read {}: it is not a regular file", path.string());
  if (status.st_size == 0) return;
  const void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) fail_errno("cannot map {}", path.string());
  bytes_ = {static_cast<const char*>(start), static_cast<std::size_t>(status.st_size)};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

ScratchFolder::ScratchFolder(fs::path path) : path_(std::move(path)) {
  fs::remove_all(path_);
  fs::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

FileLock::FileLock(const fs::path& path, const std::function<void()>& on_wait) {
  fs::create_directories(fs::absolute(path).parent_path());
  file_ = open_file(path, fs::is_directory(path) ? O_RDONLY : O_RDWR | O_CREAT);
  if (flock(file_.get(), LOCK_EX | LOCK_NB) == 0) return;
  if (on_wait) on_wait();
  while (flock(file_.get(), LOCK_EX) != 0) {
    if (errno != EINTR) fail_errno("cannot lock {}", path.string());
    throw_if_interrupted();
  }
}

std::string fingerprint(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace cppbench
