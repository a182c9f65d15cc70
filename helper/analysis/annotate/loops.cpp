#include "analysis/annotate/loops.h"

#include <algorithm>
#include <map>

#include "support/text.h"
#include "symbols/code/data_flow.h"

namespace cppbench::analysis {
namespace {

using symbols::Instruction;
using symbols::RegisterSet;

constexpr std::uint64_t kWidestElementBytes = 8;

std::span<const Instruction> instructions_in(const DecodedBody& body, Loop loop) {
  return std::span(body.instructions).subspan(loop.first, loop.last - loop.first + 1);
}

bool has_part(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// The constant that the instruction adds to a register or takes from it, if that is all it does.
std::optional<std::uint64_t> step_of(const Instruction& instruction) {
  const std::string_view operation = instruction.operation();
  if (operation == "inc" || operation == "dec") return 1;
  // AArch64 can also step a pointer as it loads or stores.
  if (!starts_with_any(operation, {"add", "sub", "ldr", "str"})) return std::nullopt;
  std::string_view last = std::string_view(instruction.operands).substr(instruction.operands.rfind(' ') + 1);
  last.remove_prefix(std::min(last.find_first_not_of("#-"), last.size()));
  return last.starts_with("0x") ? parse_number<std::uint64_t>(last.substr(2), 16)
                                : parse_number<std::uint64_t>(last);
}

bool accumulates(const Instruction& instruction) {
  return has_part(instruction.operation(), {"add", "max", "min"}) &&
         !has_part(instruction.operation(), {"132", "213"});
}

std::string address_in(const Instruction& instruction) {
  const std::size_t open = instruction.operands.find('[');
  if (open == std::string::npos || instruction.operation() == "lea") return "";
  return instruction.operands.substr(open, instruction.operands.find(']') - open + 1);
}

/// Which of a loop's instructions read and write each register.
class LoopRegisters {
 public:
  LoopRegisters(recording::Architecture architecture, std::span<const Instruction> code) : code_(code) {
    for (const Instruction& instruction : code) {
      const symbols::DataFlow& flow = flows_.emplace_back(symbols::data_flow(architecture, instruction));
      carried_ |= flow.reads & ~written_;
      written_ |= flow.writes;
    }
    carried_ &= written_;
  }

  /// Those that step through an array. Nothing if another value than a sum passes from one iteration to the
  /// next.
  std::optional<RegisterSet> counters() const {
    RegisterSet counters;
    for (std::size_t number = 0; number < carried_.size(); ++number) {
      if (!carried_[number]) continue;
      const auto writes = [&](const symbols::DataFlow& flow) { return flow.writes[number]; };
      const auto reads = [&](const symbols::DataFlow& flow) { return flow.reads[number]; };
      const Instruction& writer = code_[std::ranges::find_if(flows_, writes) - flows_.begin()];
      if (std::ranges::count_if(flows_, writes) > 1) return std::nullopt;
      if (step_of(writer).value_or(kWidestElementBytes + 1) <= kWidestElementBytes) {
        counters.set(number);
      } else if (!accumulates(writer) || std::ranges::count_if(flows_, reads) > 1) {
        return std::nullopt;
      }
    }
    return counters;
  }

  RegisterSet written() const { return written_; }

 private:
  std::span<const Instruction> code_;
  std::vector<symbols::DataFlow> flows_;
  RegisterSet written_;
  RegisterSet carried_;  // from one iteration into the next
};

}  // namespace

double weight_in(const DecodedBody& body, Loop loop) {
  double weight = 0;
  for (std::size_t index = loop.first; index <= loop.last; ++index) weight += body.own[index].weight;
  return weight;
}

std::vector<Loop> hot_inner_loops(const DecodedBody& body, double least_weight) {
  std::vector<Loop> inner;
  for (const Loop loop : body.stalls.loops()) {
    // Jumps back to one place, as for a `continue`, make one loop.
    const auto same = std::ranges::find(inner, loop.first, &Loop::first);
    const auto lies_inside = [&](Loop other) { return loop.first < other.first && other.last <= loop.last; };
    if (std::ranges::any_of(inner, lies_inside)) continue;
    (same != inner.end() ? *same : inner.emplace_back()) = loop;
  }
  std::erase_if(
      inner, [&](Loop loop) { return weight_in(body, loop) < least_weight || weight_in(body, loop) == 0; });
  return inner;
}

bool uses_vectors(const DecodedBody& body, Loop loop) {
  return std::ranges::any_of(instructions_in(body, loop), [](const Instruction& instruction) {
    // Scalar code also moves and clears whole vector registers, but it neither loads nor stores them.
    return has_part(instruction.operands, {"mmword", ".4s", ".2d", ".8h", ".16b"}) ||
           (instruction.operands.starts_with('q') && !instruction.operands.starts_with("qword"));
  });
}

bool could_use_vectors(recording::Architecture architecture, const DecodedBody& body, Loop loop) {
  const std::span<const Instruction> code = instructions_in(body, loop);
  const auto stands_in_the_way = [&](const Instruction& one) {
    return (one.flow != symbols::Flow::next && &one != &code.back()) ||
           has_part(one.mnemonic, {"lock", "rep", "xchg", "idiv"}) || one.mnemonic == "div";
  };
  const auto computes = [](const Instruction& one) {
    return !step_of(one) && has_part(one.operation(), {"add", "sub", "mul", "max", "min"});
  };
  if (std::ranges::any_of(code, stands_in_the_way) || std::ranges::none_of(code, computes) ||
      uses_vectors(body, loop))
    return false;
  const LoopRegisters registers(architecture, code);
  const std::optional<RegisterSet> counters = registers.counters();
  if (!counters) return false;

  std::map<std::string, std::pair<std::string, bool>>
      arrays;  // by registers: an address, and whether it is stored to
  for (const Instruction& instruction : code) {
    const std::string address = address_in(instruction);
    if (address.empty()) continue;
    const RegisterSet used = symbols::data_flow(architecture, {.mnemonic = "cmp", .operands = address}).reads;
    const bool stores = instruction.operation().starts_with("st") ||
                        (instruction.operands.find('[') < instruction.operands.find(',') &&
                         !has_part(instruction.operation(), {"cmp", "test"}));
    // An address that was itself loaded or computed is a gather, and a store to a fixed place a value that is
    // carried.
    if ((used & registers.written() & ~*counters).any() || (stores && (used & *counters).none()))
      return false;
    if ((used & *counters).none()) continue;
    auto& [known, is_stored_to] = arrays.try_emplace(used.to_string(), address, false).first->second;
    is_stored_to |= stores;
    if (is_stored_to && known != address) return false;
  }
  return !arrays.empty();
}

std::optional<double> trips_of(const DecodedBody& body, Loop loop) {
  const double iterations = body.simulated[loop.first].executions;
  double entries = iterations;
  for (std::size_t index = loop.first; index < body.instructions.size(); ++index)
    if (body.instructions[index].target == body.instructions[loop.first].address)
      entries -= body.simulated[index].jumps;
  // A loop that is entered by a jump into its middle is left, as often, at its end.
  if (entries < iterations * 1e-9)
    entries = body.simulated[loop.last].executions - body.simulated[loop.last].jumps;
  return iterations > 0 && entries > 0 ? std::optional(iterations / entries) : std::nullopt;
}

}  // namespace cppbench::analysis
