#include "agent/output_pipe.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace cppbench::agent {
namespace {
constexpr std::size_t kOutputPipeSize = std::size_t{1} << 20;
}  // namespace

OutputPipe::OutputPipe() {
  fcntl(pipe_.reader.get(), F_SETFL, O_NONBLOCK);
  fcntl(pipe_.reader.get(), F_SETPIPE_SZ, kOutputPipeSize);
}

void OutputPipe::keep(std::size_t head_size, std::size_t tail_size) {
  head_size_ = head_size;
  tail_size_ = tail_size;
}

std::string OutputPipe::take() {
  collect();
  trim_tail();
  if (has_gap_ && head_size_ > 0) {
    head_.erase(head_.rfind('\n') + 1);
    tail_.erase(0, tail_.find('\n'));
  }
  has_gap_ = resting_ = false;
  return std::exchange(head_, {}) + std::exchange(tail_, {});
}

void OutputPipe::add_descriptors(std::vector<pollfd>& descriptors) const {
  if (!resting_) descriptors.push_back({pipe_.reader.get(), POLLIN, 0});
}

Nanoseconds OutputPipe::collect() {
  char block[32 * 1024];
  std::size_t total = 0;
  for (ssize_t size = 0;
       total < kOutputPipeSize && (size = read(pipe_.reader.get(), block, sizeof block)) > 0;) {
    total += size;
    append({block, static_cast<std::size_t>(size)});
  }
  // Waking us would cost a chatty program microseconds for each line, so a trickle is left to gather.
  resting_ = total > 0 && total < sizeof block;
  return resting_ ? now_ns() + kMillisecond : kNever;
}

void OutputPipe::append(std::string_view bytes) {
  if (on_bytes) on_bytes(bytes);
  const std::size_t for_head = std::min(bytes.size(), head_size_ - head_.size());
  head_ += bytes.substr(0, for_head);
  tail_ += bytes.substr(for_head);
  if (tail_.size() > 2 * tail_size_) trim_tail();
}

void OutputPipe::trim_tail() {
  if (tail_.size() <= tail_size_) return;
  tail_.erase(0, tail_.size() - tail_size_);
  has_gap_ = true;
}

}  // namespace cppbench::agent
