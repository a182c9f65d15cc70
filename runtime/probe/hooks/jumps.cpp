// Calls that end without their exit hook: by an exception under Clang, by longjmp, or in the child of a
// vfork.

#include "probe/common/system_call.h"
#include "probe/hooks/entry_points.h"
#include "probe/hooks/threads.h"

namespace cppbench::probe::hooks {
namespace {

/// The thread, if its first tracker may be read as it is.
const Thread* thread_at_rest() {
  const uint32_t current = __atomic_load_n(&generation, __ATOMIC_RELAXED);
  const Thread* thread = current != 0 ? this_thread_if_known() : nullptr;
  return thread != nullptr && (thread->trackers[0].gate & ~kTracing) == current ? thread : nullptr;
}

bool is_deeper(const JumpTarget& target, const JumpTarget& other) {
  return target.tracker != other.tracker ? target.tracker > other.tracker : target.depth > other.depth;
}

void add_jump_target(Thread& thread, const JumpTarget& target) {
  JumpTarget* targets = thread.jump_targets;
  uint32_t count = thread.jump_target_count;
  while (count > 0 && is_deeper(targets[count - 1], target)) --count;
  bool known = false;
  for (uint32_t index = count; index > 0 && !is_deeper(target, targets[index - 1]); --index)
    known |= targets[index - 1].buffer == target.buffer;
  if (!known) {
    if (count == Thread::kJumpTargets) --count;
    targets[count++] = target;
  }
  thread.jump_target_count = count;
}

void jump_to(Thread& thread, const JumpTarget target) {
  // A jump out of a signal handler also abandons the hooks that the handler interrupted.
  for (uint32_t index = Thread::kTrackers; index-- > target.tracker;) {
    Tracker& tracker = thread.trackers[index];
    tracker.set_gate(kBusy);
    if (tracker.generation != 0)
      tracker.stack.unwind_to(index == target.tracker ? target.depth : 0, writer_of(thread));
    tracker.set_gate(kClosed);
  }
}

}  // namespace
}  // namespace cppbench::probe::hooks

uint32_t cppbench_call_depth() {
  using namespace cppbench::probe::hooks;
  if (const Thread* thread = thread_at_rest()) return thread->trackers[0].stack.depth();
  const HeldTracker tracker;
  return tracker ? tracker->stack.depth() : UINT32_MAX;
}

void cppbench_unwound_to(uint32_t depth) {
  const cppbench::probe::hooks::HeldTracker tracker;
  if (tracker) tracker->stack.unwind_to(depth, tracker.writer());
}

void cppbench_before_setjmp(const void* buffer) {
  using namespace cppbench::probe::hooks;
  const HeldTracker tracker;
  if (tracker) add_jump_target(tracker.thread(), {buffer, tracker.index(), tracker->stack.depth()});
}

void cppbench_before_longjmp(const void* buffer) {
  using namespace cppbench::probe::hooks;
  Thread* thread = this_thread();
  if (thread == nullptr) return;
  for (uint32_t index = thread->jump_target_count; index-- > 0;) {
    if (thread->jump_targets[index].buffer == buffer) return jump_to(*thread, thread->jump_targets[index]);
  }
}

void cppbench_before_vfork() {
  const cppbench::probe::hooks::HeldTracker tracker;
  if (!tracker || tracker.index() != 0) return;
  tracker.thread().vfork_parent = cppbench::probe::process_id();
  tracker.thread().vfork_depth = tracker->stack.depth();
}
