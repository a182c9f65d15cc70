#pragma once

#include <stddef.h>
#include <stdint.h>

#include "probe/hooks/edge_table.h"
#include "probe/trace/writer.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::hooks {

/// What an entry hook knows. An inlined function has the stack pointer and call site of the one that holds
/// it.
struct Call {
  uintptr_t function;
  uintptr_t call_site;
  uintptr_t stack;
};

/// How far below the true stack pointer a Call's may lie. On x86 the hook's arguments are in between, and
/// under Clang on 32-bit Arm some of the registers that it saves.
#if defined(__i386__) || (defined(__arm__) && defined(__clang__))
inline constexpr uintptr_t kStackSlack = 16;
#else
inline constexpr uintptr_t kStackSlack = 0;
#endif

struct Frame {
  Call call;
  Callee callee;

  /// Whether `next` was inlined into the machine's frame that this call runs in.
  bool holds(const Call& next) const {
#ifdef __clang__
    // Clang inlines no function into itself, so that would be the next call from a loop that caught the last.
    if (next.function == call.function) return false;
#endif
    return next.call_site == call.call_site;
  }

  bool lies_above(uintptr_t address) const { return call.stack + kStackSlack >= address; }

  /// Whether this call can still be active while `next` is entered.
  bool encloses(const Call& next, uint32_t reach) const {
    return __builtin_expect(lies_above(next.stack + reach), true) || holds(next);
  }
};

/// The active calls of one thread. It starts with a frame that stands for the thread itself. Wherever a
/// `writer` is given, it hears of each traced call that ends.
class CallStack {
 public:
  /// Empties the stack, and creates it if it is all zeros. False: no memory.
  bool reset();

  Frame* top() const { return top_; }
  bool is_full() const { return top_ == last_; }
  void set_top(Frame* frame) { top_ = frame; }

  /// Whether there are active calls for which there was no room.
  bool overflowed() const { return unstacked_ != 0; }
  uint32_t depth() const { return top_ - bottom_ + unstacked_; }

  /// False if the call could only be counted in depth().
  bool push(const Frame& frame);

  /// Ends the function's innermost call and all above it. It may have none, as after a switch of fibers.
  void leave(uintptr_t function, trace::Writer* writer);

  void unwind_to(uint32_t depth, trace::Writer* writer);

  /// Ends the calls that lie deeper in the machine's stack than `next`. That is the only sign of a catch or a
  /// jump in code that was built without CppBench, or of a switch of fibers.
  void drop_abandoned(const Call& next, uint32_t reach, trace::Writer* writer);

 private:
  bool grow();

  Frame* top_;
  Frame* last_;
  Frame* bottom_;
  uint32_t unstacked_;
};

/// An Edge::reach for this call, whose entry hook returns to `hook_site`.
uint32_t measure_reach(const Call& call, uintptr_t hook_site);

}  // namespace cppbench::probe::hooks
#pragma GCC visibility pop
