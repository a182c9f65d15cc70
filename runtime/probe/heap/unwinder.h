#pragma once

#include "probe/heap/frame_rule.h"
#include "probe/heap/storage.h"
#include "probe/heap/trail.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

struct Registers {
  uintptr_t pc;
  uintptr_t stack_pointer;
  uintptr_t frame_pointers[kFramePointerCount];
};

/// Those of the function that this is inlined into, as if it were making a call here.
[[gnu::always_inline]] inline Registers own_registers() {
  Registers own;
#if defined(__x86_64__)
  asm volatile("mov %%rbp, %2\nmov %%rsp, %1\nlea 0(%%rip), %0\nnop"
               : "=r"(own.pc), "=r"(own.stack_pointer), "=r"(own.frame_pointers[0]));
#elif defined(__i386__)
  asm volatile("mov %%ebp, %2\nmov %%esp, %1\ncall 1f\n1: pop %0"
               : "=r"(own.pc), "=r"(own.stack_pointer), "=r"(own.frame_pointers[0]));
#elif defined(__aarch64__)
  // Naming the link register makes the function save it first.
  asm volatile("mov %2, x29\nmov %1, sp\nadr %0, ."
               : "=r"(own.pc), "=r"(own.stack_pointer), "=r"(own.frame_pointers[0])
               :
               : "x30");
#else
  asm volatile("str r7, %2\nstr r11, %3\nmov %1, sp\nmov %0, pc\nnop\nnop"
               : "=r"(own.pc), "=r"(own.stack_pointer), "=m"(own.frame_pointers[0]),
                 "=m"(own.frame_pointers[1])
               :
               : "lr");
#endif
  return own;
}

/// Walks the stacks of one thread. It keeps the rule of each return address, and the caller that followed it
/// last time, so that a frame usually costs a few loads and no search. Zeroed memory is a new unwinder.
class Unwinder {
 public:
  /// A return address.
  struct Frame {
    uintptr_t pc;
    Frame* last_caller;
    FrameRule rule;
    // Its first and its latest index in the path, if the path still has it there.
    uint16_t first;
    uint16_t latest;
    uint64_t salt;
    uint64_t hash;     // of the path up to the latest index
    const Code* code;  // null if it lies in no binary
  };

  static constexpr unsigned kLongestPath = 256;

  /// Walks from the registers outwards. The frames stay until the next walk.
  void walk(const Registers& start, Trail& trail, Arena& arena);

  /// Whether the trail of an earlier walk, from the same instruction and stack pointer, holds for this one.
  bool would_repeat(const Registers& start, const Trail& trail) {
    take_frame_pointers(start);
    return trail.still_holds();
  }

  /// Innermost first, without the repeats of a recursion.
  Frame* const* path() const { return path_; }
  unsigned length() const { return length_; }
  /// Two of a million paths share a hash in one run of some millions.
  uint64_t hash() const { return hash_; }
  uint64_t hash_of_inner(unsigned frames) const;
  /// Whether the path reaches the thread's first function.
  bool is_whole() const { return is_whole_; }

 private:
  Frame* caller_of(Frame& callee, uintptr_t pc, Arena& arena);
  void forget_unloaded_code();

  void take_frame_pointers(const Registers& start) {
    for (int index = 0; index < kFramePointerCount; ++index)
      first_frame_pointers_[index] = start.frame_pointers[index];
  }

  PointerTable frames_;                                 // by pc
  Frame start_;                                         // stands for whatever comes before the first frame
  uintptr_t first_frame_pointers_[kFramePointerCount];  // a place where a trail can find them
  uint32_t known_unloads_;
  unsigned length_;
  bool is_whole_;
  uint64_t hash_;
  Frame* path_[kLongestPath];
};

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
