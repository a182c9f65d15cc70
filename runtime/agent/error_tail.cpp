#include "agent/error_tail.h"

#include <fcntl.h>
#include <unistd.h>

namespace cppbench::agent {
namespace {
constexpr std::size_t kKeptErrorBytes = 4096;
constexpr std::size_t kErrorPipeSize = std::size_t{1} << 20;
}  // namespace

ErrorTail::ErrorTail() {
  fcntl(pipe_.reader.get(), F_SETFL, O_NONBLOCK);
  fcntl(pipe_.reader.get(), F_SETPIPE_SZ, kErrorPipeSize);
}

std::string ErrorTail::take() {
  collect();
  resting_ = false;
  return std::exchange(tail_, {});
}

void ErrorTail::add_descriptors(std::vector<pollfd>& descriptors) const {
  if (!resting_) descriptors.push_back({pipe_.reader.get(), POLLIN, 0});
}

Nanoseconds ErrorTail::collect() {
  char block[32 * 1024];
  std::size_t total = 0;
  for (ssize_t size = 0;
       total < kErrorPipeSize && (size = read(pipe_.reader.get(), block, sizeof block)) > 0;) {
    total += size;
    const std::size_t kept = std::min<std::size_t>(size, kKeptErrorBytes);
    tail_.append(block + size - kept, kept);
    if (tail_.size() > kKeptErrorBytes) tail_.erase(0, tail_.size() - kKeptErrorBytes);
  }
  // Waking us would cost a chatty program microseconds for each line, so a trickle is left to gather.
  resting_ = total > 0 && total < sizeof block;
  return resting_ ? now_ns() + kMillisecond : kNever;
}

}  // namespace cppbench::agent
