#pragma once

#include <sys/time.h>
#include <sys/types.h>

#include <cstdint>
#include <ctime>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cppbench::agent {

/// A request cannot be served. The text goes to the user.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The helper has gone, or a signal asks us to end.
struct Hangup {};

[[noreturn]] void fail_errno(const std::string& what);

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds kMicrosecond = 1'000;
inline constexpr Nanoseconds kMillisecond = 1'000'000;
inline constexpr Nanoseconds kSecond = 1'000'000'000;
inline constexpr Nanoseconds kNever = std::numeric_limits<Nanoseconds>::max();

/// Every time in a recording is on the default clock.
Nanoseconds now_ns(clockid_t clock = CLOCK_MONOTONIC);

inline Nanoseconds to_nanoseconds(const timeval& time) {
  return time.tv_sec * kSecond + time.tv_usec * kMicrosecond;
}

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

struct Pipe {
  Pipe();
  Descriptor reader, writer;
};

/// Shared memory: a file's, or with a descriptor of -1 anonymous. False if it could not be mapped.
class SharedMemory {
 public:
  SharedMemory() = default;
  SharedMemory(int fd, std::size_t size);
  SharedMemory(SharedMemory&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {}
  SharedMemory& operator=(SharedMemory other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~SharedMemory();

  char* data() const { return data_; }
  explicit operator bool() const { return data_ != nullptr; }

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
};

Descriptor open_or_fail(const std::string& path, int flags);
bool write_all(int fd, std::string_view bytes);

/// Empty if the file cannot be read: what is under /proc goes at any time.
std::string read_text(const std::string& path);
std::vector<std::string> list_folder(const std::string& path);

/// Creates the folder, or removes what is in it.
void make_empty_folder(const std::string& path);

/// Removes the first word, and the blanks before it, from the text.
std::string_view take_word(std::string_view& text);
std::string_view take_line(std::string_view& text);

/// The number that the text begins with, or 0.
std::uint64_t leading_number(std::string_view text, int base = 10);

}  // namespace cppbench::agent
