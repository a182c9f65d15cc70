#include "recording/trace/event_source.h"

#include <algorithm>

#include "support/error.h"

namespace cppbench::recording::trace {
namespace {

std::uint64_t thread_key(std::int32_t pid, std::int32_t tid) {
  return std::uint64_t{static_cast<std::uint32_t>(pid)} << 32 | static_cast<std::uint32_t>(tid);
}

}  // namespace

std::uint32_t MergeState::thread_index(std::int32_t pid, std::int32_t tid) {
  const auto [entry, is_new] = thread_indices.try_emplace(thread_key(pid, tid), threads.size());
  if (is_new) {
    if (threads.size() == kMostThreads) fail("the trace has more threads than the limit of {}", kMostThreads);
    threads.push_back({pid, tid});
  }
  return entry->second;
}

std::uint32_t MergeState::claim_thread(std::int32_t pid, std::int32_t tid) {
  if (threads[thread_index(pid, tid)].claimed) thread_indices.erase(thread_key(pid, tid));
  const std::uint32_t index = thread_index(pid, tid);
  threads[index].claimed = true;
  return index;
}

void MergeState::forget_ended(std::int32_t pid, std::int32_t tid) {
  const auto found = thread_indices.find(thread_key(pid, tid));
  if (found != thread_indices.end() && threads[found->second].ended) thread_indices.erase(found);
}

std::optional<std::uint64_t> MergeState::next_end(std::int32_t tid, std::uint64_t after_ns) const {
  const auto times = ends.find(tid);
  if (times == ends.end()) return std::nullopt;
  const auto next = std::lower_bound(times->second.begin(), times->second.end(), after_ns);
  return next != times->second.end() ? std::optional(*next) : std::nullopt;
}

}  // namespace cppbench::recording::trace
