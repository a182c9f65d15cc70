#include "agent/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <ctime>

namespace cppbench::agent {

void fail_errno(const std::string& what) { throw Failure(what + ": " + std::strerror(errno)); }

Nanoseconds now_ns(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail_errno("cannot create a pipe");
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

SharedMemory::SharedMemory(int fd, std::size_t size) : size_(size) {
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
  if (data != MAP_FAILED) data_ = static_cast<char*>(data);
}

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) munmap(data_, size_);
}

Descriptor open_or_fail(const std::string& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC | O_LARGEFILE, 0644));
  if (!file) fail_errno("cannot open " + path);
  return file;
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (size < 0) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

std::string read_text(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  char block[4096];
  for (ssize_t size = 0; file && (size = read(file.get(), block, sizeof block)) > 0;)
    text.append(block, size);
  return text;
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  DIR* folder = opendir(path.c_str());
  if (folder == nullptr) return names;
  while (const dirent* entry = readdir(folder)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  closedir(folder);
  return names;
}

void make_empty_folder(const std::string& path) {
  // Private, since raw stacks hold the environment.
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) fail_errno("cannot create " + path);
  const Descriptor folder = open_or_fail(path, O_RDONLY | O_DIRECTORY);
  for (const std::string& name : list_folder(path)) {
    if (unlinkat(folder.get(), name.c_str(), 0) == 0) continue;
    if (errno != EISDIR) fail_errno("cannot empty " + path);
    make_empty_folder(std::string(path).append("/").append(name));
    if (unlinkat(folder.get(), name.c_str(), AT_REMOVEDIR) != 0) fail_errno("cannot empty " + path);
  }
}

std::string_view take_word(std::string_view& text) {
  constexpr std::string_view kBlanks = " \t\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(kBlanks));
  text.remove_prefix(word.size());
  return word;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::uint64_t leading_number(std::string_view text, int base) {
  std::uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value, base);
  return value;
}

}  // namespace cppbench::agent
