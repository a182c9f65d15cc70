#pragma once

#include <unordered_map>
#include <unordered_set>

#include "recording/events.h"

namespace cppbench::import {

/// Turns "a thread left its core with this stack" and "it came back" into waits.
class PendingWaits {
 public:
  void begin(const recording::Moment& at, const recording::Stack& stack) {
    if (at.tid <= 0 || ended_.contains(at.tid)) return;
    pending_[at.tid] = {at,
                        {stack.addresses.begin(), stack.addresses.end()},
                        stack.registers ? std::optional(*stack.registers) : std::nullopt,
                        std::string(stack.memory),
                        stack.in_kernel};
  }

  /// The thread was preempted rather than blocked.
  void cancel(std::int32_t tid) { pending_.erase(tid); }

  /// A recording of the whole system sees a thread leave its core once more after that.
  void thread_ended(std::int32_t tid) {
    cancel(tid);
    ended_.insert(tid);
  }
  void thread_started(std::int32_t tid) { ended_.erase(tid); }

  void end(const recording::Moment& at, recording::EventSink& sink) {
    const auto node = pending_.extract(at.tid);
    if (!node || at.time_ns < node.mapped().at.time_ns) return;
    const Pending& wait = node.mapped();
    sink.wait({.at = at,
               .stack = {.addresses = wait.addresses,
                         .registers = wait.registers ? &*wait.registers : nullptr,
                         .memory = wait.memory,
                         .in_kernel = wait.in_kernel},
               .duration_ns = at.time_ns - wait.at.time_ns});
  }

  /// The recording has ended, and these threads are still blocked.
  void end_all(std::uint64_t time_ns, recording::EventSink& sink) {
    while (!pending_.empty()) {
      recording::Moment at = pending_.begin()->second.at;
      at.time_ns = time_ns;
      end(at, sink);
    }
  }

 private:
  struct Pending {
    recording::Moment at;
    std::vector<std::uint64_t> addresses;
    std::optional<recording::Registers> registers;
    std::string memory;
    bool in_kernel = false;
  };

  std::unordered_map<std::int32_t, Pending> pending_;
  std::unordered_set<std::int32_t> ended_;
};

}  // namespace cppbench::import
