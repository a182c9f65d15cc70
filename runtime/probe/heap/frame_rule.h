#pragma once

#include "probe/heap/code_map.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

// Registers by their DWARF numbers.
#if defined(__x86_64__)
inline constexpr unsigned kStackPointer = 7;
inline constexpr unsigned kFramePointers[] = {6};
#elif defined(__i386__)
inline constexpr unsigned kStackPointer = 4;
inline constexpr unsigned kFramePointers[] = {5};
#elif defined(__aarch64__)
inline constexpr unsigned kStackPointer = 31;
inline constexpr unsigned kFramePointers[] = {29};
#else
inline constexpr unsigned kStackPointer = 13;
inline constexpr unsigned kFramePointers[] = {7, 11};  // of Thumb code, and of Arm code
#endif
inline constexpr int kFramePointerCount = sizeof kFramePointers / sizeof kFramePointers[0];

/// The register's index in kFramePointers, or -1.
constexpr int frame_pointer_index(unsigned number) {
  for (int index = 0; index < kFramePointerCount; ++index) {
    if (kFramePointers[index] == number) return index;
  }
  return -1;
}

/// How to get from a frame that is making a call to the frame of its caller. Compilers use few of the rules
/// that unwind tables allow, and those fit in here. The frame's top is its caller's stack pointer.
struct FrameRule {
  enum class Kind : uint8_t {
    unknown,
    outermost,
    from_stack_pointer,  // the top is that register plus `top`
    from_frame_pointer,
    /// The function has realigned its stack. The top is stored at the frame pointer plus `top`, and the
    /// caller's frame pointer where this one points.
    realigned,
  };

  Kind kind;
  uint8_t frame_pointer;  // which one
  int32_t top;
  // Where these are saved, from the top. A frame pointer at 0 is not saved, because it is unchanged.
  int32_t return_address;
  int32_t frame_pointers[kFramePointerCount];
};

/// Reads the binary's unwind tables, which takes some microseconds.
FrameRule frame_rule_at(const Code& code, uintptr_t return_address);

}  // namespace cppbench::probe::heap

/// Only start-up code lies outside this function's frame.
extern "C" [[gnu::visibility("default")]] int __wrap_main(int argc, char** argv, char** environment);
#pragma GCC visibility pop
