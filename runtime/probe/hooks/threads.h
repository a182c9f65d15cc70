#pragma once

#include <pthread.h>
#include <stdint.h>

#include "probe/hooks/call_stack.h"
#include "probe/hooks/edge_table.h"
#include "probe/trace/writer.h"

// Android's thread-local storage may be emulated, and then allocates. Its thread keys never do.
#if defined(__ANDROID__) && !defined(CPPBENCH_THREAD_KEYS)
#define CPPBENCH_THREAD_KEYS
#endif

#pragma GCC visibility push(hidden)
namespace cppbench::probe::hooks {

/// It is 0 until the hooks have started, and moves on by kGenerationStep whenever a module is replaced.
extern uint32_t generation;
inline constexpr uint32_t kGenerationStep = 4;

/// A tracker's gate. With one comparison a hook learns whether it may take its quick path: the gate then
/// equals the generation, plus kCounting or kTracing.
inline constexpr uint32_t kClosed = 0;
inline constexpr uint32_t kCounting = 0;
inline constexpr uint32_t kTracing = 1;
inline constexpr uint32_t kBusy = 2;

/// Follows one flow of calls.
struct Tracker {
  uint32_t gate;
  uint32_t generation;  // of its edges; 0: not set up
  const int32_t* open_regions;
  CallStack stack;
  EdgeTable edges;

  /// Orders the change against everything that a signal handler could see.
  void set_gate(uint32_t value) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    __atomic_store_n(&gate, value, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  }
};

/// Where a setjmp was called.
struct JumpTarget {
  const void* buffer;
  uint32_t tracker;
  uint32_t depth;
};

/// It outlives its thread and serves a later one, so memory follows the threads that run at one time. A
/// destructor could not release it, since hooks may run after the last one.
struct Thread {
  static constexpr uint32_t kTrackers = 8;
  static constexpr uint32_t kJumpTargets = 128;

  /// A signal handler that interrupts a hook takes the next.
  Tracker trackers[kTrackers];
  trace::Writer writer;
  Thread* next;
  int id;
  int vfork_parent;  // the process that waits in vfork, or 0
  uint32_t vfork_depth;
  uint32_t jump_target_count;
  JumpTarget jump_targets[kJumpTargets];
};

#ifdef CPPBENCH_THREAD_KEYS
extern pthread_key_t thread_key;
inline Thread* this_thread_if_known() { return static_cast<Thread*>(pthread_getspecific(thread_key)); }
#else
extern __thread Thread* own_thread __attribute__((tls_model("local-exec")));
inline Thread* this_thread_if_known() { return own_thread; }
#endif

/// Before all else.
bool prepare_threads();

/// Null before the hooks have started, or without memory.
Thread* this_thread();

/// Null outside the timeline pass.
trace::Writer* writer_of(Thread& thread);

/// The calling thread's first idle tracker, for as long as this lives.
class HeldTracker {
 public:
  HeldTracker();
  HeldTracker(const HeldTracker&) = delete;
  ~HeldTracker();

  explicit operator bool() const { return tracker_ != nullptr; }
  Tracker& operator*() const { return *tracker_; }
  Tracker* operator->() const { return tracker_; }
  Thread& thread() const { return *thread_; }
  uint32_t index() const { return tracker_ - thread_->trackers; }
  trace::Writer* writer() const { return writer_; }

 private:
  Thread* thread_ = nullptr;
  Tracker* tracker_ = nullptr;
  trace::Writer* writer_ = nullptr;
};

}  // namespace cppbench::probe::hooks
#pragma GCC visibility pop
