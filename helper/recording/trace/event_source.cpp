#include "recording/trace/event_source.h"

#include <algorithm>

#include "support/error.h"

namespace cppbench::recording::trace {
namespace {

std::uint64_t thread_key(std::int32_t pid, std::int32_t tid) {
  return std::uint64_t{static_cast<std::uint32_t>(pid)} << 32 | static_cast<std::uint32_t>(tid);
}

}  // namespace

std::int32_t MergeState::unique_id(const Part& part, std::int32_t id) {
  constexpr std::int32_t kAboveKernelsIds = 1 << 22;
  if (!part.rank) return id;
  const auto [entry, is_new] =
      unique_ids.try_emplace(thread_key(static_cast<std::int32_t>(*part.rank), id), id);
  std::int32_t spare = kAboveKernelsIds + static_cast<std::int32_t>(ranks_of_ids.size());
  while (is_new && !ranks_of_ids.try_emplace(entry->second, *part.rank).second) entry->second = spare++;
  return entry->second;
}

std::uint32_t MergeState::thread_index(std::int32_t pid, std::int32_t tid) {
  const auto [entry, is_new] = thread_indices.try_emplace(thread_key(pid, tid), threads.size());
  if (is_new) {
    if (threads.size() == kMostThreads) fail("the trace has more threads than the limit of {}", kMostThreads);
    threads.push_back({pid, tid});
    if (const auto rank = ranks_of_ids.find(pid); rank != ranks_of_ids.end())
      threads.back().rank = rank->second;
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
