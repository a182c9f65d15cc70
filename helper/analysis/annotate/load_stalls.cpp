#include "analysis/annotate/load_stalls.h"

#include <algorithm>
#include <map>

#include "symbols/code/data_flow.h"

namespace cppbench::analysis {
namespace {

constexpr int kLoadLookBack = 8;

}  // namespace

std::optional<std::size_t> instruction_at(std::span<const symbols::Instruction> instructions,
                                          std::uint64_t address) {
  const auto found = std::partition_point(instructions.begin(), instructions.end(),
                                          [&](const auto& one) { return one.address + one.size <= address; });
  if (found == instructions.end() || found->address > address) return std::nullopt;
  return found - instructions.begin();
}

LoadStalls::LoadStalls(recording::Architecture architecture,
                       std::span<const symbols::Instruction> instructions)
    : architecture_(architecture), instructions_(instructions), predecessors_(instructions.size()) {
  using symbols::Flow;
  for (std::size_t index = 0; index < instructions.size(); ++index) {
    const symbols::Instruction& instruction = instructions[index];
    const bool goes_on = instruction.flow != Flow::jump && instruction.flow != Flow::leave;
    if (goes_on && index + 1 < instructions.size() &&
        instructions[index + 1].address == instruction.address + instruction.size) {
      predecessors_[index + 1].push_back(index);
    }
    if (!instruction.target || instruction.flow == Flow::call) continue;
    if (const auto target = instruction_at(instructions, *instruction.target)) {
      predecessors_[*target].push_back(index);
      if (*target <= index) backward_jumps_.push_back({*target, index});
    }
  }
  std::stable_sort(backward_jumps_.begin(), backward_jumps_.end(),
                   [](const Loop& a, const Loop& b) { return a.last - a.first < b.last - b.first; });
}

/// Compilers also jump backwards out of a block that they moved out of line, which makes no loop.
bool LoadStalls::leads_back(Loop loop, std::size_t index) const {
  std::vector<bool> seen(loop.last - loop.first + 1);
  for (std::vector<std::size_t> open{index}; !open.empty();) {
    const std::size_t current = open.back();
    open.pop_back();
    for (const std::size_t earlier : predecessors_[current]) {
      if (earlier == index) return true;
      if (earlier < loop.first || earlier > loop.last || seen[earlier - loop.first]) continue;
      seen[earlier - loop.first] = true;
      open.push_back(earlier);
    }
  }
  return false;
}

LoadStalls::Loop LoadStalls::innermost_loop(std::size_t index) const {
  for (const Loop& loop : backward_jumps_) {
    if (loop.first <= index && index <= loop.last && leads_back(loop, index)) return loop;
  }
  return {0, instructions_.size() - 1};
}

std::vector<LoadStalls::Loop> LoadStalls::loops() const {
  std::vector<Loop> loops = backward_jumps_;
  std::erase_if(loops, [&](const Loop& loop) { return !leads_back(loop, loop.last); });
  return loops;
}

std::optional<std::size_t> LoadStalls::load_before(std::size_t index) const {
  const Loop loop = innermost_loop(index);
  // For each instruction at one distance, the registers whose writer has not been found on the way from it.
  using Front = std::map<std::size_t, symbols::RegisterSet>;
  Front front{{index, symbols::data_flow(architecture_, instructions_[index]).reads}};
  for (int distance = 0; distance < kLoadLookBack; ++distance) {
    Front next;
    for (const auto& [current, wanted] : front) {
      for (const std::size_t earlier : predecessors_[current]) {
        if (earlier == index || earlier < loop.first || earlier > loop.last) continue;
        const symbols::DataFlow flow = symbols::data_flow(architecture_, instructions_[earlier]);
        if ((flow.loads & wanted).any()) return earlier;
        if (const symbols::RegisterSet left = wanted & ~flow.writes; left.any()) next[earlier] |= left;
      }
    }
    front = std::move(next);
  }
  return std::nullopt;
}

}  // namespace cppbench::analysis
