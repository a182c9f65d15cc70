#include "probe/heap/unwinder.h"

namespace cppbench::probe::heap {
namespace {

using Frame = Unwinder::Frame;

/// Bounds what one allocation costs at the bottom of a very deep recursion.
constexpr unsigned kMostFramesWalked = 4096;
/// A larger step comes from unwind tables that are wrong, and its loads might fault.
constexpr uintptr_t kLargestFrame = uintptr_t{256} << 20;

const uintptr_t* place_at(uintptr_t address) { return reinterpret_cast<const uintptr_t*>(address); }

uintptr_t plain_code_address(uintptr_t return_address) {
#if defined(__aarch64__)
  register uintptr_t link asm("x30") = return_address;
  asm("hint #7" : "+r"(link));  // xpaclri removes a signature, and does nothing on an older processor
  return link;
#elif defined(__arm__)
  return return_address & ~uintptr_t{1};  // the bit that marks Thumb code
#else
  return return_address;
#endif
}

uint64_t scrambled(uint64_t number) {
  for (int round = 0; round < 3; ++round) number = (number ^ number >> 31) * 0x9e3779b97f4a7c15;
  return number ^ number >> 31;
}

/// The salts are as good as random, so one cheap step for each frame makes a good hash.
uint64_t extended(uint64_t hash, const Frame& frame) { return 5 * hash + frame.salt; }

/// Most code keeps any value in the frame pointer's register, so that is read only where a rule needs it.
struct Position {
  uintptr_t pc;
  uintptr_t stack_pointer;
  const uintptr_t* frame_pointers[kFramePointerCount];
};

/// False if there is no way on.
bool leave_frame(const FrameRule& rule, Position& position, Trail& trail) {
  uintptr_t top = position.stack_pointer + rule.top;
  if (rule.kind != FrameRule::Kind::from_stack_pointer) {
    if (rule.kind < FrameRule::Kind::from_stack_pointer) return false;
    const uintptr_t*& saved = position.frame_pointers[kFramePointerCount == 1 ? 0 : rule.frame_pointer];
    const uintptr_t frame_pointer = trail.read(saved);
    if (frame_pointer - position.stack_pointer > kLargestFrame) return false;
    top = frame_pointer + rule.top;
    if (rule.kind == FrameRule::Kind::realigned) {
      top = trail.read(place_at(top));
      saved = place_at(frame_pointer);
      if (top - position.stack_pointer > kLargestFrame) return false;
    }
  }
  for (int index = 0; index < kFramePointerCount; ++index) {
    if (rule.frame_pointers[index] != 0)
      position.frame_pointers[index] = place_at(top + rule.frame_pointers[index]);
  }
  position.pc = plain_code_address(trail.read(place_at(top + rule.return_address)));
  position.stack_pointer = top;
  return true;
}

}  // namespace

// A recursion with two calls has twice as many stacks at each level, and they would soon be as many as the
// allocations. So when a return address comes again, the loop since its last visit is dropped, unless that
// loop holds the path's only visit of some other address. Every function of the stack stays in the path.
void Unwinder::walk(const Registers& start, Trail& trail, Arena& arena) {
  take_frame_pointers(start);
  Position position{start.pc, start.stack_pointer, {}};
  for (int index = 0; index < kFramePointerCount; ++index)
    position.frame_pointers[index] = &first_frame_pointers_[index];
  trail.clear();
  if (known_unloads_ != __atomic_load_n(&unloads, __ATOMIC_ACQUIRE)) forget_unloaded_code();
  unsigned length = 0;
  unsigned newest = 0;  // the index of the last frame that had not come before
  Frame* frame = &start_;
  uint64_t hash = 0;
  for (unsigned walked = 0; walked < kMostFramesWalked && length < kLongestPath; ++walked) {
    Frame* caller = frame->last_caller;
    if (caller == nullptr || caller->pc != position.pc) caller = caller_of(*frame, position.pc, arena);
    if (caller == nullptr) break;
    frame = caller;
    hash = extended(hash, *frame);
    if (frame->first >= length || path_[frame->first] != frame) {
      frame->first = newest = length;
    } else if (frame->latest >= newest && frame->latest < length && path_[frame->latest] == frame) {
      length = frame->latest;
      hash = frame->hash;
    }
    frame->latest = length;
    frame->hash = hash;
    path_[length++] = frame;
    if (!leave_frame(frame->rule, position, trail)) break;
  }
  length_ = length;
  hash_ = hash;
  is_whole_ = frame->rule.kind == FrameRule::Kind::outermost || position.pc == 0;
}

uint64_t Unwinder::hash_of_inner(unsigned frames) const {
  uint64_t hash = 0;
  for (unsigned index = 0; index < frames; ++index) hash = extended(hash, *path_[index]);
  return hash;
}

[[gnu::noinline]] Frame* Unwinder::caller_of(Frame& callee, uintptr_t pc, Arena& arena) {
  if (pc == 0) return nullptr;
  auto* frame = frames_.find<Frame>(pc);
  if (frame == nullptr) {
    frame = arena.make<Frame>();
    if (frame == nullptr || !frames_.put(pc, frame)) return nullptr;
    frame->pc = pc;
    frame->salt = scrambled(reinterpret_cast<uintptr_t>(frame));
    frame->code = code_at(pc - 1);
    if (frame->code != nullptr) frame->rule = frame_rule_at(*frame->code, pc);
    // The loader's entry point, from which libraries' constructors run, has no unwind table.
    if (frame->rule.kind == FrameRule::Kind::unknown && frame->code != nullptr && frame->code->is_loader)
      frame->rule.kind = FrameRule::Kind::outermost;
  }
  return callee.last_caller = frame;
}

[[gnu::noinline]] void Unwinder::forget_unloaded_code() {
  known_unloads_ = __atomic_load_n(&unloads, __ATOMIC_ACQUIRE);
  for (PointerTable::Entry& entry : frames_) {
    auto* frame = static_cast<Frame*>(entry.value);
    if (frame == nullptr) continue;
    if (frame->code != nullptr && !__atomic_load_n(&frame->code->is_unloaded, __ATOMIC_RELAXED)) continue;
    frame->pc = ~uintptr_t{0};  // so that it matches nothing as another frame's last caller
    entry.value = nullptr;
  }
}

}  // namespace cppbench::probe::heap
