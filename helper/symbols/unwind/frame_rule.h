#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "recording/events.h"

namespace cppbench::symbols {

/// An architecture's registers, by DWARF number.
struct Abi {
  recording::Architecture architecture = recording::Architecture::unknown;
  unsigned word_size = 8;
  unsigned stack_pointer = 0;
  unsigned frame_pointer = 0;
  unsigned return_address = 0;
  unsigned register_count = 0;
  bool has_link_register = false;

  static const Abi& of(recording::Architecture architecture);
};

/// How to get from a frame to its caller's, at one instruction.
struct FrameRule {
  /// Stands for the program counter, where that is not what the return address register holds.
  static constexpr unsigned kProgramCounter = 32;

  struct Saved {
    unsigned number = 0;
    std::int64_t offset = 0;           // from the CFA to where it is stored, unless there is an
    std::vector<Dwarf_Op> expression;  // for that place, or for the value
  };

  unsigned cfa_register = 0;
  std::int64_t cfa_offset = 0;
  std::vector<Dwarf_Op> cfa_expression;
  std::vector<Saved> saved;  // the other registers keep their values
  unsigned return_register = 0;
  bool is_outermost = false;
  bool is_signal_frame = false;  // the caller was interrupted, so its address is no return address
};

/// The part of a thread's stack that a sample copied.
struct StackCopy {
  std::uint64_t start = 0;
  std::string_view bytes;
  unsigned word_size = 8;

  std::optional<std::uint64_t> word_at(std::uint64_t address) const;
};

std::optional<std::uint64_t> register_value(const recording::Registers& registers, std::uint64_t number);
void set_register(recording::Registers& registers, unsigned number, std::optional<std::uint64_t> value);

/// Turns a frame's registers into its caller's. False if that needs what the sample does not hold.
bool apply_rule(const FrameRule& rule, const Abi& abi, const StackCopy& stack,
                recording::Registers& registers);

}  // namespace cppbench::symbols
