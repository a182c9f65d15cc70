#include "symbols/unwind/frame_rule.h"

#include <dwarf.h>

#include <array>

#include "symbols/binary/elf_file.h"

namespace cppbench::symbols {
namespace {

using Word = std::optional<std::uint64_t>;

Word binary_operation(unsigned operation, std::uint64_t left, std::uint64_t right) {
  const auto signed_left = static_cast<std::int64_t>(left);
  const auto signed_right = static_cast<std::int64_t>(right);
  switch (operation) {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_or:
      return left | right;
    case DW_OP_shl:
      return right < 64 ? left << right : 0;
    case DW_OP_shr:
      return right < 64 ? left >> right : 0;
    case DW_OP_ge:
      return signed_left >= signed_right;
    case DW_OP_lt:
      return signed_left < signed_right;
    default:
      return std::nullopt;
  }
}

/// Runs the expressions that compilers, linkers and C libraries put in call frame information.
Word evaluate_expression(const std::vector<Dwarf_Op>& expression, const recording::Registers& registers,
                         const StackCopy& stack, std::uint64_t cfa) {
  std::array<std::uint64_t, 16> values;
  std::size_t size = 0;
  const auto pop = [&] { return size > 0 ? Word(values[--size]) : std::nullopt; };
  const auto plus = [](Word base, std::uint64_t offset) {
    return base ? Word(*base + offset) : std::nullopt;
  };
  for (const Dwarf_Op& op : expression) {
    Word result;
    if (op.atom == DW_OP_stack_value || op.atom == DW_OP_nop) continue;
    if (op.atom == DW_OP_drop && pop()) continue;
    if (op.atom >= DW_OP_lit0 && op.atom <= DW_OP_lit31) {
      result = op.atom - DW_OP_lit0;
    } else if (op.atom >= DW_OP_const1u && op.atom <= DW_OP_consts) {
      result = op.number;
    } else if (op.atom >= DW_OP_breg0 && op.atom <= DW_OP_breg31) {
      result = plus(register_value(registers, op.atom - DW_OP_breg0), op.number);
    } else if (op.atom == DW_OP_bregx || op.atom == DW_OP_regx) {
      result = plus(register_value(registers, op.number), op.atom == DW_OP_bregx ? op.number2 : 0);
    } else if (op.atom == DW_OP_call_frame_cfa) {
      result = cfa;
    } else if (op.atom == DW_OP_plus_uconst) {
      result = plus(pop(), op.number);
    } else if (const Word top = pop(); top && op.atom == DW_OP_deref) {
      result = stack.word_at(*top);
    } else if (const Word below = pop(); top && below) {
      result = binary_operation(op.atom, *below, *top);
    }
    if (!result || size == values.size()) return std::nullopt;
    values[size++] = *result;
  }
  return pop();
}

Word restored_value(const FrameRule::Saved& saved, const Abi& abi, const recording::Registers& registers,
                    const StackCopy& stack, std::uint64_t cfa) {
  Word address = cfa + saved.offset;
  if (!saved.expression.empty()) {
    address = evaluate_expression(saved.expression, registers, stack, cfa);
    const unsigned last = saved.expression.back().atom;
    if (!address || last == DW_OP_stack_value || last == DW_OP_regx) return address;
  }
  // In an epilogue the rule still points at a slot that was popped; the register has the value by then.
  const bool was_popped =
      *address < stack.start && (abi.has_link_register || saved.number != abi.return_address);
  return was_popped ? register_value(registers, saved.number) : stack.word_at(*address);
}

}  // namespace

const Abi& Abi::of(recording::Architecture architecture) {
  using recording::Architecture;
  static constexpr std::array<Abi, 5> kAbis{{
      {Architecture::unknown},
      {Architecture::x86_64, 8, 7, 6, 16, 17, false},
      {Architecture::aarch64, 8, 31, 29, 30, 32, true},
      {Architecture::x86, 4, 4, 5, 8, 9, false},
      {Architecture::arm, 4, 13, 11, 14, 16, true},
  }};
  return *std::find_if(kAbis.begin(), kAbis.end(),
                       [&](const Abi& abi) { return abi.architecture == architecture; });
}

std::optional<std::uint64_t> StackCopy::word_at(std::uint64_t address) const {
  if (word_size == 4) return number_at<std::uint32_t>(bytes, static_cast<std::uint32_t>(address - start));
  return number_at<std::uint64_t>(bytes, address - start);
}

std::optional<std::uint64_t> register_value(const recording::Registers& registers, std::uint64_t number) {
  if (number >= registers.values.size() || !(registers.known >> number & 1)) return std::nullopt;
  return registers.values[number];
}

void set_register(recording::Registers& registers, unsigned number, std::optional<std::uint64_t> value) {
  registers.values[number] = value.value_or(0);
  registers.known = value ? registers.known | 1U << number : registers.known & ~(1U << number);
}

bool apply_rule(const FrameRule& rule, const Abi& abi, const StackCopy& stack,
                recording::Registers& registers) {
  // On x86 the return address column is the program counter, which the PLT's expression reads.
  if (!abi.has_link_register) set_register(registers, abi.return_address, registers.pc);
  Word cfa = rule.cfa_expression.empty() ? register_value(registers, rule.cfa_register)
                                         : evaluate_expression(rule.cfa_expression, registers, stack, 0);
  if (!cfa) return false;
  *cfa += rule.cfa_offset;

  std::array<Word, FrameRule::kProgramCounter + 1> restored;
  for (std::size_t index = 0; index < rule.saved.size(); ++index) {
    restored[index] = restored_value(rule.saved[index], abi, registers, stack, *cfa);
  }
  Word pc;
  if (abi.has_link_register) pc = register_value(registers, rule.return_register);
  set_register(registers, abi.stack_pointer, cfa);
  for (std::size_t index = 0; index < rule.saved.size(); ++index) {
    const unsigned number = rule.saved[index].number;
    if (number == rule.return_register) pc = restored[index];
    if (number != FrameRule::kProgramCounter) set_register(registers, number, restored[index]);
  }
  // The call overwrote the caller's link register.
  if (!rule.is_signal_frame) set_register(registers, abi.return_address, std::nullopt);
  registers.pc = pc.value_or(0);
  return pc.has_value();
}

}  // namespace cppbench::symbols
