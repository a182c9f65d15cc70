#pragma once

#include <stdint.h>

namespace cppbench::format {

/// A thread's user-mode registers, by DWARF number.
struct alignas(8) Registers {
  uint64_t values[32];
  uint64_t pc;
  uint32_t known;     // one bit for each of the values
  uint32_t sp_index;  // which of them is the stack pointer

  uint64_t sp() const { return values[sp_index]; }
};

/// Signal contexts, perf samples and ptrace each list the registers in an order of their own.
struct RegisterOrder {
  uint8_t count;
  uint8_t sp_index;
  uint8_t pc_position;
  bool in_dwarf_order;
  uint8_t positions[16];  // otherwise, where each DWARF number is
};

inline constexpr RegisterOrder kAarch64Order{32, 31, 32, true, {}};
inline constexpr RegisterOrder kArmOrder{16, 13, 15, true, {}};

template <typename Word>
Registers gather_registers(const Word* words, const RegisterOrder& order) {
  Registers registers{{}, words[order.pc_position], ~0U >> (32 - order.count), order.sp_index};
  for (unsigned number = 0; number < order.count; ++number)
    registers.values[number] = words[order.in_dwarf_order ? number : order.positions[number]];
  return registers;
}

}  // namespace cppbench::format
