#include "agent/fresh_copies.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <utility>

namespace cppbench::agent {
namespace {

constexpr int kTimeBetweenCopiesFactor = 10;
constexpr off_t kAlwaysCopiedBytes = 1 << 20;

bool copy_with_times(int from, int to, const struct stat& status) {
  for (off_t offset = 0; offset < status.st_size;) {
    if (sendfile(to, from, &offset, status.st_size - offset) <= 0) return false;
  }
  // The build tool must see no change.
  const std::array<timespec, 2> times{status.st_atim, status.st_mtim};
  return fchmod(to, status.st_mode) == 0 && futimens(to, times.data()) == 0;
}

// Returns the bytes copied.
off_t replace_by_copy(const std::string& path) {
  const std::string copy = path + ".fresh";
  const int from = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  unlink(copy.c_str());  // what a killed agent left
  const int to = open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  struct stat status {};
  bool whole = fstat(from, &status) == 0 && copy_with_times(from, to, status);
  close(from);
  whole = close(to) == 0 && whole;
  // A plain rename over the file would make ext4 write every copy to the disk, during the next run.
  if (whole) syscall(SYS_renameat2, AT_FDCWD, copy.c_str(), AT_FDCWD, path.c_str(), RENAME_EXCHANGE);
  unlink(copy.c_str());
  return status.st_size;
}

}  // namespace

FreshCopies::FreshCopies(std::vector<std::string> files) : files_(std::move(files)) {
  // A library's links must stay links.
  std::array<char, PATH_MAX> resolved{};
  for (std::string& file : files_) {
    if (realpath(file.c_str(), resolved.data()) != nullptr) file = resolved.data();
  }
}

void FreshCopies::renew() {
  const auto start = std::chrono::steady_clock::now();
  if (start < next_renewal_) return;
  off_t bytes = 0;
  for (const std::string& file : files_) bytes += replace_by_copy(file);
  const auto end = std::chrono::steady_clock::now();
  if (bytes > kAlwaysCopiedBytes) next_renewal_ = end + (end - start) * kTimeBetweenCopiesFactor;
}

}  // namespace cppbench::agent
