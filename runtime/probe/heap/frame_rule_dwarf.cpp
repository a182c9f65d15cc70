// Frame rules from .eh_frame. The unwinder of the compiler's library reads the same tables, but anew for
// every frame, which takes a hundred times as long as following a rule that was kept.
#ifndef __arm__

#include <string.h>

#include "probe/heap/frame_rule.h"

namespace cppbench::probe::heap {
namespace {

class Cursor {
 public:
  explicit Cursor(uintptr_t start) : at(start) {}

  template <typename Number>
  Number fixed() {
    Number value;
    memcpy(&value, reinterpret_cast<const void*>(at), sizeof value);
    at += sizeof value;
    return value;
  }
  uint8_t byte() { return fixed<uint8_t>(); }
  uintptr_t unsigned_number() { return leb128(false); }
  intptr_t signed_number() { return static_cast<intptr_t>(leb128(true)); }

  /// A pointer in one of the DW_EH_PE encodings.
  uintptr_t encoded(uint8_t encoding) {
    constexpr uint8_t kRelative = 0x10;
    const uintptr_t base = (encoding & 0x70) == kRelative ? at : 0;
    switch (encoding & 0x07) {
      case 1:
        return base + leb128((encoding & 0x08) != 0);
      case 2:
        return base + ((encoding & 0x08) != 0 ? fixed<int16_t>() : fixed<uint16_t>());
      case 3:
        return (encoding & 0x08) != 0 ? base + fixed<int32_t>() : base + fixed<uint32_t>();
      case 4:  // NOLINT(bugprone-branch-clone): it differs from the next where an address has 32 bits
        return base + fixed<uint64_t>();
      default:
        return base + fixed<uintptr_t>();
    }
  }

  uintptr_t at;

 private:
  uintptr_t leb128(bool is_signed) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 63;) {
      const uint8_t part = byte();
      value |= uint64_t{part & 0x7fU} << shift;
      shift += 7;
      if ((part & 0x80) == 0) return is_signed && (part & 0x40) != 0 ? value | ~uint64_t{0} << shift : value;
    }
    return value;
  }
};

/// The description of the last function that begins at or before the address, or 0.
uintptr_t find_description(const Code& code, uintptr_t address) {
  constexpr uint8_t kOffsetsFromIndex = 0x3b;  // the only form that linkers give the table
  if (code.unwind_index == 0) return 0;
  Cursor index(code.unwind_index + 1);
  const uint8_t section_encoding = index.byte();
  const uint8_t count_encoding = index.byte();
  if (index.byte() != kOffsetsFromIndex) return 0;
  index.encoded(section_encoding);
  size_t high = index.encoded(count_encoding);
  const auto* table = reinterpret_cast<const int32_t(*)[2]>(index.at);
  size_t low = 0;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    code.unwind_index + table[middle][0] <= address ? low = middle + 1 : high = middle;
  }
  return low == 0 ? 0 : code.unwind_index + table[low - 1][1];
}

/// What the descriptions of many functions share: a CIE.
struct Common {
  explicit Common(uintptr_t address) {
    Cursor cursor(address);
    end = address + 4 + cursor.fixed<uint32_t>();
    cursor.fixed<uint32_t>();
    const uint8_t version = cursor.byte();
    const char* features = reinterpret_cast<const char*>(cursor.at);
    while (cursor.byte() != 0) {
    }
    code_unit = cursor.unsigned_number();
    data_unit = cursor.signed_number();
    return_register = version == 1 ? cursor.byte() : cursor.unsigned_number();
    has_extra_data = *features == 'z';
    const uintptr_t extra_size = has_extra_data ? cursor.unsigned_number() : 0;
    instructions = cursor.at + extra_size;
    for (; has_extra_data && *features != '\0'; ++features) {
      if (*features == 'R') pointer_encoding = cursor.byte();
      if (*features == 'L') cursor.byte();
      if (*features == 'P') cursor.encoded(cursor.byte());
      is_signal_frame |= *features == 'S';
    }
  }

  uintptr_t instructions;
  uintptr_t end;
  uintptr_t code_unit;
  intptr_t data_unit;
  uintptr_t return_register;
  uint8_t pointer_encoding = 0;
  bool has_extra_data;
  bool is_signal_frame = false;
};

/// Runs call frame instructions up to an address, and follows only the registers that a FrameRule needs.
class Interpreter {
 public:
  Interpreter(const Common& common, uintptr_t begin, uintptr_t address)
      : common_(common), location_(begin), address_(address) {}

  FrameRule run(uintptr_t instructions, uintptr_t end) {
    if (!run_all(common_.instructions, common_.end)) return {};
    initial_ = row_;
    if (!run_all(instructions, end)) return {};
    if (row_.return_address.how == How::undefined) return {FrameRule::Kind::outermost, 0, 0, 0, {}};

    FrameRule rule{FrameRule::Kind::unknown, 0, row_.top, row_.return_address.offset, {}};
    if (row_.return_address.how != How::from_top) return rule;
    const bool uses_frame_pointer = row_.top_register == kFramePointers[0];
    if (row_.is_realigned) {
      if (uses_frame_pointer && row_.frame_pointer.how == How::at_frame_pointer)
        rule.kind = FrameRule::Kind::realigned;
    } else if (row_.frame_pointer.how == How::from_top || row_.frame_pointer.how == How::unchanged) {
      rule.frame_pointers[0] = row_.frame_pointer.offset;
      if (uses_frame_pointer) rule.kind = FrameRule::Kind::from_frame_pointer;
      if (row_.top_register == kStackPointer) rule.kind = FrameRule::Kind::from_stack_pointer;
    }
    return rule;
  }

 private:
  enum class How : uint8_t { unchanged, undefined, from_top, at_frame_pointer, otherwise };
  struct Saved {
    How how;
    int32_t offset;
  };
  struct Row {
    uintptr_t top_register;
    int32_t top;
    bool is_realigned;
    Saved return_address;
    Saved frame_pointer;
  };

  static constexpr uintptr_t kNoRegister = ~uintptr_t{0};
  static constexpr uint8_t kFramePointerPlus = 0x70 + kFramePointers[0];  // DW_OP_breg
  static constexpr int kMostRemembered = 8;

  bool run_all(uintptr_t instructions, uintptr_t end) {
    for (in_.at = instructions; in_.at < end && location_ <= address_;) {
      if (!run_one(in_.byte())) return false;
    }
    return true;
  }

  bool run_one(uint8_t code) {
    const uint8_t operand = code & 0x3f;
    switch (code >> 6) {
      case 1:
        return advance(operand);
      case 2:
        return save(operand, How::from_top, static_cast<intptr_t>(in_.unsigned_number()));
      case 3:
        return restore(operand);
      default:
        break;
    }
    switch (code) {
      case 0x00:  // nop
      case 0x2d:  // AARCH64_negate_ra_state: return addresses are stripped in any case
        return true;
      case 0x02:
        return advance(in_.byte());
      case 0x03:
        return advance(in_.fixed<uint16_t>());
      case 0x04:
        return advance(in_.fixed<uint32_t>());
      case 0x0a:  // remember_state
        if (remembered_count_ == kMostRemembered) return false;
        remembered_[remembered_count_++] = row_;
        return true;
      case 0x0b:  // restore_state
        if (remembered_count_ == 0) return false;
        row_ = remembered_[--remembered_count_];
        return true;
      case 0x0e:  // def_cfa_offset
        return set_top(row_.top_register, static_cast<intptr_t>(in_.unsigned_number()));
      case 0x0f:
        return set_top_by_expression();
      case 0x13:  // def_cfa_offset_sf
        return set_top(row_.top_register, in_.signed_number() * common_.data_unit);
      case 0x2e:  // GNU_args_size
        in_.unsigned_number();
        return true;
      default:
        return run_for_register(code, in_.unsigned_number());
    }
  }

  bool run_for_register(uint8_t code, uintptr_t number) {
    switch (code) {
      case 0x05:  // offset_extended
        return save(number, How::from_top, static_cast<intptr_t>(in_.unsigned_number()));
      case 0x06:
        return restore(number);
      case 0x07:
        return save(number, How::undefined);
      case 0x08:
        return save(number, How::unchanged);
      case 0x09:  // register
      case 0x14:  // val_offset
      case 0x15:  // val_offset_sf
        in_.unsigned_number();
        return save(number, How::otherwise);
      case 0x0c:  // def_cfa
        return set_top(number, static_cast<intptr_t>(in_.unsigned_number()));
      case 0x0d:  // def_cfa_register
        return set_top(number, row_.top);
      case 0x10:    // expression
      case 0x16: {  // val_expression
        Cursor expression = skip_expression();
        const bool is_plain = expression.byte() == kFramePointerPlus && expression.signed_number() == 0 &&
                              expression.at == in_.at;
        return save(number, code == 0x10 && is_plain ? How::at_frame_pointer : How::otherwise);
      }
      case 0x11:  // offset_extended_sf
        return save(number, How::from_top, in_.signed_number());
      case 0x12:  // def_cfa_sf
        return set_top(number, in_.signed_number() * common_.data_unit);
      default:
        return false;
    }
  }

  bool advance(uintptr_t units) {
    location_ += units * common_.code_unit;
    return true;
  }

  bool save(uintptr_t number, How how, intptr_t units = 0) {
    const Saved saved{how, static_cast<int32_t>(units * common_.data_unit)};
    if (number == common_.return_register) row_.return_address = saved;
    if (number == kFramePointers[0]) row_.frame_pointer = saved;
    return true;
  }

  bool restore(uintptr_t number) {
    if (number == common_.return_register) row_.return_address = initial_.return_address;
    if (number == kFramePointers[0]) row_.frame_pointer = initial_.frame_pointer;
    return true;
  }

  bool set_top(uintptr_t number, intptr_t offset) {
    row_.top_register = number;
    row_.top = static_cast<int32_t>(offset);
    row_.is_realigned = false;
    return true;
  }

  bool set_top_by_expression() {
    constexpr uint8_t kDereference = 0x06;
    Cursor expression = skip_expression();
    if (expression.byte() != kFramePointerPlus) return set_top(kNoRegister, 0);
    const intptr_t offset = expression.signed_number();
    if (expression.byte() != kDereference || expression.at != in_.at) return set_top(kNoRegister, 0);
    set_top(kFramePointers[0], offset);
    row_.is_realigned = true;
    return true;
  }

  Cursor skip_expression() {
    const uintptr_t size = in_.unsigned_number();
    in_.at += size;
    return Cursor(in_.at - size);
  }

  const Common& common_;
  uintptr_t location_;
  uintptr_t address_;
  Cursor in_{0};
  Row row_{};
  Row initial_{};
  Row remembered_[kMostRemembered];
  int remembered_count_ = 0;
};

}  // namespace

FrameRule frame_rule_at(const Code& code, uintptr_t return_address) {
  const uintptr_t call = return_address - 1;
  const uintptr_t description = find_description(code, call);
  if (description == 0) return {};
  Cursor cursor(description);
  const uintptr_t end = description + 4 + cursor.fixed<uint32_t>();
  const Common common(description + 4 - cursor.fixed<uint32_t>());
  const uintptr_t begin = cursor.encoded(common.pointer_encoding);
  if (call - begin >= cursor.encoded(common.pointer_encoding & 0x0f) || common.is_signal_frame) return {};
  if (begin == reinterpret_cast<uintptr_t>(&__wrap_main)) return {FrameRule::Kind::outermost, 0, 0, 0, {}};
  const uintptr_t extra_size = common.has_extra_data ? cursor.unsigned_number() : 0;
  return Interpreter(common, begin, call).run(cursor.at + extra_size, end);
}

}  // namespace cppbench::probe::heap

#endif
