#include "probe/hooks/call_stack.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>

#include "probe/common/memory.h"
#include "probe/hooks/blocked_signals.h"
#include "probe/hooks/counts_file.h"

namespace cppbench::probe::hooks {
namespace {

constexpr size_t kFirstFrames = 128;

/// Addresses that are further apart than this are taken to lie on different stacks.
constexpr uintptr_t kLargestFrame = uintptr_t{1} << 20;

bool on_signal_stack() {
  stack_t signal_stack{};
  system_call(SYS_sigaltstack, nullptr, &signal_stack);
  return (signal_stack.ss_flags & SS_ONSTACK) != 0;
}

bool is_readable(uintptr_t address) {
  // The kernel reads the set of signals before it refuses the operation.
  return system_call(SYS_rt_sigprocmask, -1, address, nullptr, sizeof(uint64_t)) != -EFAULT;
}

/// Hooks make frames larger and turn tail calls into nested ones, so a stack that sufficed without them may
/// not now. The first thread's can still grow, if its limit rises.
void make_room_on_stack(size_t frames) {
  constexpr uint64_t kBytesForFrame = 1024;
  constexpr uint64_t kLargestStack = uint64_t{1} << 28;
  uint64_t limits[2] = {};  // the soft one and the hard one
  if (failed(system_call(SYS_prlimit64, 0, RLIMIT_STACK, nullptr, limits))) return;
  uint64_t wanted = frames * kBytesForFrame < kLargestStack ? frames * kBytesForFrame : kLargestStack;
  if (wanted > limits[1]) wanted = limits[1];
  if (wanted <= limits[0]) return;
  limits[0] = wanted;
  system_call(SYS_prlimit64, 0, RLIMIT_STACK, limits, nullptr);
}

}  // namespace

bool CallStack::reset() {
  if (bottom_ == nullptr) {
    bottom_ = static_cast<Frame*>(map_memory(kFirstFrames * sizeof(Frame)));
    if (bottom_ == nullptr) return false;
    bottom_->call.stack = UINTPTR_MAX - kStackSlack;
    bottom_->call.call_site = UINTPTR_MAX;
    last_ = bottom_ + kFirstFrames - 1;
  }
  top_ = bottom_;
  unstacked_ = 0;
  return true;
}

bool CallStack::grow() {
  const size_t frames = last_ - bottom_ + 1;
  note_depth(frames);
  if (frames >= format::counts::kMostFrames) return false;
  make_room_on_stack(2 * frames);
  const BlockedSignals blocked;
  auto* larger = static_cast<Frame*>(map_memory(2 * frames * sizeof(Frame)));
  if (larger == nullptr) return false;
  for (size_t index = 0; index < frames; ++index) larger[index] = bottom_[index];
  unmap(bottom_, frames * sizeof(Frame));
  bottom_ = larger;
  top_ = larger + frames - 1;
  last_ = larger + 2 * frames - 1;
  return true;
}

bool CallStack::push(const Frame& frame) {
  if (overflowed() || (is_full() && !grow())) {
    ++unstacked_;
    return false;
  }
  top_[1] = frame;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  ++top_;
  return true;
}

void CallStack::leave(uintptr_t function, trace::Writer* writer) {
  if (overflowed()) {
    --unstacked_;
    return;
  }
  const Frame* frame = top_;
  while (frame != bottom_ && frame->call.function != function) --frame;
  if (frame != bottom_) unwind_to(frame - bottom_ - 1, writer);
}

void CallStack::unwind_to(uint32_t depth, trace::Writer* writer) {
  if (depth >= this->depth()) return;
  const uint32_t stacked = top_ - bottom_;
  unstacked_ = depth > stacked ? depth - stacked : 0;
  for (; static_cast<uint32_t>(top_ - bottom_) > depth; --top_) {
    if (writer != nullptr && top_->callee.is_traced()) trace::leave(*writer);
  }
}

void CallStack::drop_abandoned(const Call& next, uint32_t reach, trace::Writer* writer) {
  if (overflowed() || top_->encloses(next, reach) || on_signal_stack()) return;
  const uintptr_t caller_stack = next.stack + reach;
  const Frame* active = top_;
  const bool inlined = reach == kLeastReach;
  while (!active->lies_above(caller_stack) && !(inlined && active->holds(next))) --active;
  if (active == bottom_ && caller_stack - active[1].call.stack > kLargestFrame) {
    // A fiber whose stack lies above the thread's own. Only the calls of other such fibers go.
    while (active != top_ && active[1].call.stack <= active->call.stack) ++active;
  }
  unwind_to(active - bottom_, writer);
}

// A callee's stack pointer alone does not show which calls have ended: its own frame may be larger than all
// of theirs. So we look for the place where it keeps its return address.
__attribute__((no_sanitize("address", "thread"))) uint32_t measure_reach(const Call& call,
                                                                         uintptr_t hook_site) {
  constexpr uintptr_t kLongestPrologue = 256;
  constexpr uintptr_t kPage = 4096;
  const bool inlined = hook_site - call.function > kLongestPrologue;
  if (inlined) return kLeastReach;
  for (uintptr_t word = call.stack; word - call.stack < kLargestFrame; word += sizeof word) {
    if (word % kPage == 0 && !is_readable(word)) break;
    // The upper half may hold a signature.
    if (*reinterpret_cast<const uint32_t*>(word) == static_cast<uint32_t>(call.call_site))
      return word - call.stack + sizeof word;
  }
  return kLeastReach;
}

}  // namespace cppbench::probe::hooks
