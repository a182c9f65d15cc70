#pragma once

#include <optional>
#include <span>
#include <vector>

#include "symbols/code/disassembler.h"

namespace cppbench::analysis {

/// Finds the load that an instruction may be waiting on. A sample lands on the first instruction that cannot
/// finish, which is the one that needs a slow load's result, not the load.
class LoadStalls {
 public:
  /// From the target of a backward jump to that jump, as indices.
  struct Loop {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  /// The instructions are one function's, in address order, and must outlive this.
  LoadStalls(recording::Architecture architecture, std::span<const symbols::Instruction> instructions);

  /// The nearest load, on any path to the instruction, whose result it reads. A load before the loop that
  /// the instruction is in does not count: it ran only once.
  std::optional<std::size_t> load_before(std::size_t index) const;

  /// All the instructions, for one that is in no loop.
  Loop innermost_loop(std::size_t index) const;
  /// The shortest first.
  std::vector<Loop> loops() const;

 private:
  bool leads_back(Loop loop, std::size_t index) const;

  recording::Architecture architecture_;
  std::span<const symbols::Instruction> instructions_;
  std::vector<std::vector<std::size_t>> predecessors_;
  std::vector<Loop> backward_jumps_;  // the shortest first
};

/// The instruction that holds an address, if any does.
std::optional<std::size_t> instruction_at(std::span<const symbols::Instruction> instructions,
                                          std::uint64_t address);

}  // namespace cppbench::analysis
