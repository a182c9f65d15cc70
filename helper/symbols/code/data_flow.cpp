#include "symbols/code/data_flow.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>

#include "support/text.h"

namespace cppbench::symbols {
namespace {

using Operations = std::initializer_list<std::string_view>;

constexpr int kFirstVectorRegister = 32;
constexpr int kFirstMaskRegister = 16;
constexpr int kFlagsRegister = 64;

bool is_among(std::string_view operation, Operations all) {
  return std::find(all.begin(), all.end(), operation) != all.end();
}

bool begins_like(std::string_view operation, Operations prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view one) { return operation.starts_with(one); });
}

std::optional<int> numbered_register(std::string_view digits, int count, int first) {
  const auto number = parse_number<int>(digits);
  return number && *number < count ? std::optional(first + *number) : std::nullopt;
}

std::optional<int> x86_register(std::string_view word) {
  constexpr std::array<std::string_view, 8> kClassic{"ax", "dx", "cx", "bx", "si", "di", "bp", "sp"};
  if (begins_like(word, {"xmm", "ymm", "zmm"}))
    return numbered_register(word.substr(3), 32, kFirstVectorRegister);
  if (word[0] == 'k') return numbered_register(word.substr(1), 8, kFirstMaskRegister);
  if (word.size() > 1 && word[0] == 'r' && word[1] <= '9') {
    return numbered_register(word.substr(1, word.find_first_of("dwb") - 1), 16, 0);
  }
  std::string stem(word.size() == 3 && (word[0] == 'r' || word[0] == 'e') ? word.substr(1) : word);
  if (stem.size() == 3 && stem[2] == 'l') stem.pop_back();
  if (stem.size() == 2 && (stem[1] == 'l' || stem[1] == 'h')) stem[1] = 'x';
  const auto found = std::find(kClassic.begin(), kClassic.end(), stem);
  return found != kClassic.end() ? std::optional<int>(found - kClassic.begin()) : std::nullopt;
}

std::optional<int> aarch64_register(std::string_view word) {
  if (word == "sp" || word == "wsp") return 31;
  if (word == "fp" || word == "lr") return word == "fp" ? 29 : 30;
  if (word[0] == 'x' || word[0] == 'w') return numbered_register(word.substr(1), 31, 0);
  const bool is_vector = std::string_view("bhsdqvz").find(word[0]) != std::string_view::npos;
  return is_vector ? numbered_register(word.substr(1), 32, kFirstVectorRegister) : std::nullopt;
}

RegisterSet registers_in(std::string_view text, std::optional<int> (*register_named)(std::string_view)) {
  RegisterSet found;
  const auto is_letter = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; };
  while (!text.empty()) {
    const std::size_t size = std::find_if_not(text.begin(), text.end(), is_letter) - text.begin();
    if (const auto number = size > 0 ? register_named(text.substr(0, size)) : std::nullopt)
      found.set(*number);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return found;
}

bool x86_only_reads_operands(std::string_view operation, std::size_t operands) {
  return is_among(operation, {"cmp", "test", "bt", "push", "div", "idiv", "mul", "ptest", "vptest"}) ||
         begins_like(operation,
                     {"j", "comis", "ucomis", "vcomis", "vucomis", "vtestp", "kortest", "ktest"}) ||
         (operation == "imul" && operands == 1);
}

bool x86_ignores_old_value(std::string_view operation, std::size_t operands) {
  if (begins_like(operation, {"vfm", "vfnm", "vpternlog", "vpdp", "vpermt2", "vpermi2", "movlp", "movhp"}))
    return false;
  return begins_like(operation,
                     {"v", "k", "mov", "pmov", "set", "cvt", "pshufd", "pshufl", "pshufh", "sqrt", "bls"}) ||
         is_among(operation, {"lea", "pop", "popcnt", "lzcnt", "tzcnt", "bsf", "bsr", "lddqu"}) ||
         (operands == 3 && is_among(operation, {"imul", "andn", "shlx", "shrx", "sarx", "rorx", "bextr",
                                                "bzhi", "pdep", "pext", "mulx"}));
}

bool x86_sets_flags(std::string_view operation) {
  return is_among(operation, {"add", "sub",  "and",  "or",   "xor",     "cmp",   "test",  "inc",
                              "dec", "neg",  "adc",  "sbb",  "shl",     "shr",   "sar",   "bt",
                              "mul", "imul", "xadd", "andn", "cmpxchg", "ptest", "vptest"}) ||
         begins_like(operation, {"comis", "ucomis", "vcomis", "vucomis", "vtestp", "kortest", "ktest"});
}

DataFlow x86_data_flow(std::string_view operation, std::string_view text) {
  if (begins_like(operation, {"nop", "prefetch"})) return {};
  const std::vector<std::string> operands = split(text, ',');
  const auto is_memory = [](std::string_view operand) { return operand.find('[') != std::string_view::npos; };
  const std::string_view first = operands.empty() ? std::string_view() : operands[0];
  const RegisterSet in_first = registers_in(first, x86_register);
  DataFlow flow{.reads = registers_in(text.substr(first.size()), x86_register)};

  const bool writes_first = !is_memory(first) && !x86_only_reads_operands(operation, operands.size());
  if (writes_first) flow.writes = registers_in(first.substr(0, first.find('{')), x86_register);
  flow.reads |= x86_ignores_old_value(operation, operands.size()) ? in_first & ~flow.writes : in_first;
  const bool zeroes = (operation == "sub" || operation.find("xor") != std::string_view::npos) &&
                      operands.size() > 1 && trim(operands.back()) == trim(operands[operands.size() - 2]);
  if (zeroes) flow.reads.reset();

  const RegisterSet rax(1);
  const RegisterSet rdx(2);
  if (is_among(operation, {"div", "idiv", "mul", "imul"}) && operands.size() == 1) {
    flow.reads |= operation.ends_with("div") ? rax | rdx : rax;
    flow.writes |= rax | rdx;
  } else if (is_among(operation, {"cdqe", "cwde", "cqo", "cdq", "cmpxchg"})) {
    flow.reads |= rax;
    flow.writes |= operation == "cqo" || operation == "cdq" ? rdx : rax;
  } else if (is_among(operation, {"xchg", "xadd"}) && !is_memory(operands.back())) {
    flow.writes |= registers_in(operands.back(), x86_register);
  }
  flow.writes[kFlagsRegister] = x86_sets_flags(operation);
  flow.reads[kFlagsRegister] =
      operation != "jmp" && begins_like(operation, {"j", "set", "cmov", "adc", "sbb"});
  // A store writes no register, so nothing here takes it for a load.
  if ((is_memory(text) && operation != "lea") || operation == "pop") flow.loads = flow.writes;
  return flow;
}

DataFlow aarch64_memory_flow(std::string_view operation, std::string_view text) {
  const std::size_t bracket = std::min(text.find(", ["), text.size());
  const std::string_view data = text.substr(0, bracket);
  const std::string_view address = text.substr(bracket);
  const std::size_t comma = std::min(data.find(','), data.size());
  const RegisterSet first = registers_in(data.substr(0, comma), aarch64_register);
  const RegisterSet others = registers_in(data.substr(comma), aarch64_register);

  DataFlow flow{.reads = registers_in(address, aarch64_register)};
  if (begins_like(operation, {"swp", "ldadd", "ldclr", "ldeor", "ldset", "ldsm", "ldum"})) {
    flow.reads |= first;
    flow.loads = others;
  } else if (operation.starts_with("ld")) {
    flow.loads = first | others;
  } else {
    flow.reads |= first | others;
    if (begins_like(operation, {"cas", "stx", "stlx"})) flow.loads = first;
  }
  flow.writes = flow.loads;
  if (address.ends_with('!') || address.find("], ") != std::string_view::npos) {
    flow.writes |= registers_in(address.substr(0, address.find_first_of(",]", 2)), aarch64_register);
  }
  return flow;
}

DataFlow aarch64_data_flow(const Instruction& instruction) {
  const std::string_view operation = instruction.operation();
  const std::string_view text = instruction.operands;
  if (begins_like(operation, {"ld", "st", "cas", "swp", "prf"})) return aarch64_memory_flow(operation, text);

  const std::string_view first = text.substr(0, text.find(','));
  const RegisterSet in_first = registers_in(first, aarch64_register);
  DataFlow flow{.reads = registers_in(text.substr(first.size()), aarch64_register)};
  const bool compares =
      is_among(operation, {"cmp", "cmn", "tst", "ccmp", "ccmn", "fcmp", "fcmpe", "fccmp", "fccmpe"});
  if (!compares && instruction.flow == Flow::next) flow.writes = in_first;
  if (flow.writes.none() || first.ends_with(']') ||
      is_among(operation,
               {"movk", "bfi", "bfxil", "fmla", "fmls", "mla", "mls", "bsl", "bit", "bif", "sdot", "udot"})) {
    flow.reads |= in_first;
  }
  flow.writes[kFlagsRegister] =
      compares || is_among(operation, {"adds", "subs", "ands", "bics", "negs", "adcs", "sbcs"});
  flow.reads[kFlagsRegister] =
      begins_like(operation, {"b.", "cs", "cin", "cneg", "fcsel", "adc", "sbc", "ccm", "fccmp"});
  return flow;
}

}  // namespace

DataFlow data_flow(recording::Architecture architecture, const Instruction& instruction) {
  if (instruction.mnemonic == Instruction::kUnknown) return {.writes = RegisterSet().set()};
  const bool is_aarch64 = architecture == recording::Architecture::aarch64;
  if (instruction.flow == Flow::call) {
    return {registers_in(instruction.operands, is_aarch64 ? aarch64_register : x86_register),
            RegisterSet().set()};
  }
  return is_aarch64 ? aarch64_data_flow(instruction)
                    : x86_data_flow(instruction.operation(), instruction.operands);
}

}  // namespace cppbench::symbols
