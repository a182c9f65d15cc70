#include "probe/hooks/threads.h"

#include <errno.h>

#include "probe/common/lifecycle.h"
#include "probe/common/memory.h"
#include "probe/common/session.h"
#include "probe/hooks/blocked_signals.h"
#include "probe/hooks/tracing.h"

namespace cppbench::probe::hooks {

uint32_t generation;

#ifdef CPPBENCH_THREAD_KEYS
pthread_key_t thread_key;
#else
__thread Thread* own_thread;
#endif

namespace {

Thread* threads;
Thread* next_to_examine;
int own_process;

void remember(Thread* thread) {
#ifdef CPPBENCH_THREAD_KEYS
  pthread_setspecific(thread_key, thread);
#else
  own_thread = thread;
#endif
}

/// Looks at a few states in turn. That bounds both the work and the share of states that lie idle.
Thread* adopt_from_ended_thread(int id) {
  constexpr int kExamined = 4;
  for (int count = 0; count < kExamined; ++count) {
    Thread* thread = __atomic_load_n(&next_to_examine, __ATOMIC_ACQUIRE);
    if (thread == nullptr) thread = __atomic_load_n(&threads, __ATOMIC_ACQUIRE);
    if (thread == nullptr) return nullptr;
    __atomic_store_n(&next_to_examine, thread->next, __ATOMIC_RELEASE);
    int owner = __atomic_load_n(&thread->id, __ATOMIC_RELAXED);
    if (system_call(SYS_tgkill, own_process, owner, 0) == -ESRCH &&
        __atomic_compare_exchange_n(&thread->id, &owner, id, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
      return thread;
    }
  }
  return nullptr;
}

Thread* create_thread(int id) {
  auto* thread = static_cast<Thread*>(map_memory(sizeof(Thread)));
  if (thread == nullptr) return nullptr;
  thread->id = id;
  thread->next = __atomic_load_n(&threads, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&threads, &thread->next, thread, true, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
  return thread;
}

Thread* start_thread() {
  const BlockedSignals blocked;
  if (Thread* from_handler = this_thread_if_known()) return from_handler;
  const int id = thread_id();
  Thread* thread = adopt_from_ended_thread(id);
  if (thread == nullptr) thread = create_thread(id);
  if (thread == nullptr) return nullptr;
  for (Tracker& tracker : thread->trackers) {
    tracker.gate = kClosed;
    if (tracker.generation != 0) tracker.stack.reset();
  }
  thread->vfork_parent = 0;
  thread->jump_target_count = 0;
  trace::thread_started(thread->writer);
  remember(thread);
  return thread;
}

/// The child shares the file with its parent. It goes on under the same contexts, but in cells of its own.
void after_fork_in_child() {
  const BlockedSignals blocked;
  own_process = process_id();
  next_to_examine = nullptr;
  threads = this_thread_if_known();
  if (threads == nullptr) return;
  threads->next = nullptr;
  threads->id = own_process;
  for (Tracker& tracker : threads->trackers) tracker.edges.reset();
  if (trace::Writer* writer = writer_of(*threads)) trace::forked(*writer);
}

bool bring_up_to_date(Tracker& tracker) {
  const uint32_t current = __atomic_load_n(&generation, __ATOMIC_ACQUIRE);
  if (tracker.generation == 0) {
    if (!tracker.stack.reset()) return false;
    tracker.edges.reset();
    tracker.open_regions = &control().run.open_regions;
  } else if (tracker.generation != current) {
    tracker.edges.forget_replaced_functions();
  }
  tracker.generation = current;
  return true;
}

}  // namespace

bool prepare_threads() {
  own_process = process_id();
#ifdef CPPBENCH_THREAD_KEYS
  if (pthread_key_create(&thread_key, nullptr) != 0) return false;
#endif
  return pthread_atfork(nullptr, nullptr, after_fork_in_child) == 0;
}

Thread* this_thread() {
  if (__atomic_load_n(&generation, __ATOMIC_ACQUIRE) == 0) return nullptr;
  Thread* thread = this_thread_if_known();
  return thread != nullptr ? thread : start_thread();
}

trace::Writer* writer_of(Thread& thread) { return pass() == Pass::timeline ? &thread.writer : nullptr; }

HeldTracker::HeldTracker() : thread_(this_thread()) {
  if (thread_ == nullptr) return;
  Tracker* tracker = thread_->trackers;
  while (tracker->gate == kBusy) {
    if (++tracker == thread_->trackers + Thread::kTrackers) return;
  }
  tracker->set_gate(kBusy);
  if (!bring_up_to_date(*tracker)) {
    tracker->set_gate(kClosed);
    return;
  }
  tracker_ = tracker;
  writer_ = writer_of(*thread_);
  // The child of a vfork borrowed this stack, and left without returning.
  if (index() == 0 && thread_->vfork_parent != 0 && thread_->vfork_parent == process_id()) {
    thread_->vfork_parent = 0;
    tracker_->stack.unwind_to(thread_->vfork_depth, writer_);
  }
}

HeldTracker::~HeldTracker() {
  if (tracker_ == nullptr) return;
  const bool needs_care = tracker_->stack.overflowed() || thread_->vfork_parent != 0;
  tracker_->set_gate(needs_care ? kClosed
                                : tracker_->generation + (writer_ != nullptr ? kTracing : kCounting));
}

}  // namespace cppbench::probe::hooks

cppbench::probe::trace::Writer* cppbench::probe::current_writer() {
  hooks::Thread* thread = hooks::this_thread();
  return thread != nullptr ? hooks::writer_of(*thread) : nullptr;
}

void cppbench::probe::on_thread_pauses(bool paused) {
  static const int32_t kNoRegions = 0;
  hooks::Thread* thread = hooks::this_thread();
  if (thread == nullptr) return;
  for (hooks::Tracker& tracker : thread->trackers)
    tracker.open_regions = paused ? &kNoRegions : &control().run.open_regions;
}
