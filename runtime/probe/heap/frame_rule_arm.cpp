// Frame rules from the tables of 32-bit Arm's exception handling ABI, whose opcodes undo a prologue.
#ifdef __arm__

#include "probe/heap/frame_rule.h"

namespace cppbench::probe::heap {
namespace {

constexpr uint32_t kCannotUnwind = 1;
constexpr uint32_t kIsCompact = 0x80000000;
constexpr uint8_t kFinish = 0xb0;
constexpr unsigned kLinkRegister = 14;

/// Follows an offset of 31 bits.
uintptr_t target_of(const uint32_t& word) {
  return reinterpret_cast<uintptr_t>(&word) + (static_cast<int32_t>(word << 1) >> 1);
}

/// The second word of the entry of the last function that begins at or before the address, or null.
const uint32_t* find_entry(const Code& code, uintptr_t address) {
  const auto* table = reinterpret_cast<const uint32_t(*)[2]>(code.unwind_index);
  size_t low = 0;
  for (size_t high = code.unwind_index_size / sizeof *table; low < high;) {
    const size_t middle = low + (high - low) / 2;
    target_of(table[middle][0]) <= address ? low = middle + 1 : high = middle;
  }
  return low == 0 ? nullptr : &table[low - 1][1];
}

/// They are packed into words, from the highest byte down, after a prefix that depends on the personality.
class Opcodes {
 public:
  explicit Opcodes(const uint32_t* entry)
      : words_((*entry & kIsCompact) != 0 ? entry : reinterpret_cast<const uint32_t*>(target_of(*entry))) {
    if ((*words_ & kIsCompact) == 0) {
      ++words_;
    } else if (byte_at(next_++) == kIsCompact >> 24) {
      return;
    }
    end_ += 4 * byte_at(next_++);
  }

  uint8_t next() { return next_ < end_ ? byte_at(next_++) : kFinish; }

 private:
  uint8_t byte_at(unsigned index) const { return words_[index / 4] >> (24 - index % 4 * 8); }

  const uint32_t* words_;
  unsigned next_ = 0;
  unsigned end_ = 4;
};

class Epilogue {
 public:
  FrameRule run(Opcodes opcodes) {
    for (uint8_t code = opcodes.next(); code != kFinish; code = opcodes.next()) {
      if (!run_one(code, opcodes)) return {};
    }
    if ((popped_ & 1U << kLinkRegister) == 0) return {};
    rule_.return_address = places_[kLinkRegister] - rule_.top;
    for (int index = 0; index < kFramePointerCount; ++index) {
      if ((popped_ & 1U << kFramePointers[index]) != 0)
        rule_.frame_pointers[index] = places_[kFramePointers[index]] - rule_.top;
    }
    return rule_;
  }

 private:
  bool run_one(uint8_t code, Opcodes& opcodes) {
    if (code < 0x80) return skip(((code & 0x3f) + 1) * (code < 0x40 ? 4 : -4));
    if (code < 0x90) return pop(((code & 0x0f) << 8 | opcodes.next()) << 4);
    if (code < 0xa0) return start_at_register(code & 0x0f);
    if (code < 0xb0) return pop(((2U << (code & 7)) - 1) << 4 | ((code & 8) != 0 ? 1U << kLinkRegister : 0));
    if (code == 0xb1) return pop(opcodes.next());
    if (code == 0xb2) {
      int32_t words = 0;
      for (unsigned shift = 0, part = 0x80; (part & 0x80) != 0 && shift < 28; shift += 7) {
        part = opcodes.next();
        words |= (part & 0x7f) << shift;
      }
      return skip(0x204 + 4 * words);
    }
    // The rest restore floating-point registers.
    if (code == 0xc8 || code == 0xc9) return skip(8 * ((opcodes.next() & 0x0f) + 1));
    return (code & 0xf8) == 0xd0 && skip(8 * ((code & 7) + 1));
  }

  bool skip(int32_t bytes) {
    rule_.top += bytes;
    return true;
  }

  bool pop(uint32_t registers) {
    for (unsigned number = 0; number < 16; ++number) {
      if ((registers & 1U << number) == 0) continue;
      places_[number] = rule_.top;
      rule_.top += 4;
    }
    popped_ |= registers;
    return registers != 0 && (registers & 1U << kStackPointer) == 0;
  }

  bool start_at_register(unsigned number) {
    const int index = frame_pointer_index(number);
    rule_ = {FrameRule::Kind::from_frame_pointer, static_cast<uint8_t>(index), 0, 0, {}};
    return index >= 0 && popped_ == 0;
  }

  FrameRule rule_{FrameRule::Kind::from_stack_pointer, 0, 0, 0, {}};
  uint32_t popped_ = 0;
  int32_t places_[16] = {};
};

}  // namespace

FrameRule frame_rule_at(const Code& code, uintptr_t return_address) {
  const uint32_t* entry = find_entry(code, return_address - 1);
  return entry == nullptr || *entry == kCannotUnwind ? FrameRule{} : Epilogue().run(Opcodes(entry));
}

}  // namespace cppbench::probe::heap

#endif
