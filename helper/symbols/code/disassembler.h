#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "recording/events.h"

namespace cppbench::symbols {

/// Where execution goes after an instruction.
enum class Flow : std::uint8_t { next, jump, branch, call, leave };

struct Instruction {
  static constexpr std::string_view kUnknown = "(unknown)";

  std::uint64_t address = 0;
  std::uint32_t size = 0;
  std::string mnemonic;  // with its prefixes, in Intel's syntax on x86
  std::string operands;  // of an unknown instruction, its bytes
  Flow flow = Flow::next;
  std::optional<std::uint64_t> target;  // of a direct jump, branch or call

  std::string_view operation() const { return std::string_view(mnemonic).substr(mnemonic.rfind(' ') + 1); }
};

bool can_disassemble(recording::Architecture architecture);

/// Covers every byte. What Capstone cannot decode becomes an unknown instruction, and decoding goes on
/// after it or, if its length cannot be told, at the next of `starts`: sorted addresses at which
/// instructions are known to begin.
std::vector<Instruction> disassemble(recording::Architecture architecture, std::string_view bytes,
                                     std::uint64_t address, std::span<const std::uint64_t> starts = {});

}  // namespace cppbench::symbols
