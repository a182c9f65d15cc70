#include "symbols/code/disassembler.h"

#include <capstone.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace cppbench::symbols {
namespace {

using recording::Architecture;

/// Only the text is used. Capstone's operand details differ between its versions, and are wrong in both.
class Capstone {
 public:
  explicit Capstone(Architecture architecture) {
    const cs_mode mode = architecture == Architecture::x86_64 ? CS_MODE_64
                         : architecture == Architecture::x86  ? CS_MODE_32
                                                              : CS_MODE_ARM;
    const cs_err status =
        cs_open(architecture == Architecture::aarch64 ? CS_ARCH_ARM64 : CS_ARCH_X86, mode, &handle_);
    if (status != CS_ERR_OK) fail("cannot start Capstone: {}", cs_strerror(status));
    decoded_ = cs_malloc(handle_);
  }
  Capstone(const Capstone&) = delete;
  ~Capstone() {
    cs_free(decoded_, 1);
    cs_close(&handle_);
  }

  std::optional<Instruction> decode(std::string_view bytes, std::uint64_t address) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    std::size_t size = bytes.size();
    if (!cs_disasm_iter(handle_, &data, &size, &address, decoded_)) return std::nullopt;
    return Instruction{decoded_->address, decoded_->size, decoded_->mnemonic,
                       std::string(trim(decoded_->op_str))};
  }

 private:
  csh handle_ = 0;
  cs_insn* decoded_ = nullptr;
};

Flow x86_flow(std::string_view operation) {
  if (operation == "call") return Flow::call;
  if (operation == "jmp") return Flow::jump;
  if (operation.starts_with('j') || operation.starts_with("loop")) return Flow::branch;
  return operation.starts_with("ret") || operation == "ud2" || operation == "hlt" ? Flow::leave : Flow::next;
}

Flow aarch64_flow(std::string_view operation) {
  if (operation == "bl" || operation.starts_with("blr")) return Flow::call;
  if (operation == "b" || operation == "br" || operation.starts_with("bra")) return Flow::jump;
  if (operation.starts_with("b.") || operation == "cbz" || operation == "cbnz" || operation == "tbz" ||
      operation == "tbnz") {
    return Flow::branch;
  }
  return operation.starts_with("ret") || operation == "brk" ? Flow::leave : Flow::next;
}

std::optional<std::uint64_t> direct_target(std::string_view operands) {
  if (operands.find('[') != std::string_view::npos) return std::nullopt;
  const std::string_view last = operands.substr(operands.find_last_of(" #") + 1);
  return last.starts_with("0x") ? parse_number<std::uint64_t>(last.substr(2), 16)
                                : parse_number<std::uint64_t>(last);
}

/// The length of a VEX or EVEX instruction, or 0 for any other. Most of what Capstone lacks is encoded so.
std::size_t vector_instruction_size(std::string_view bytes) {
  const auto byte = [&](std::size_t at) {
    return at < bytes.size() ? static_cast<std::uint8_t>(bytes[at]) : 0;
  };
  const std::size_t prefix = byte(0) == 0xc5 ? 2 : byte(0) == 0xc4 ? 3 : byte(0) == 0x62 ? 4 : 0;
  if (prefix == 0) return 0;
  const int map = prefix == 2 ? 1 : byte(1) & (prefix == 3 ? 0x1f : 0x07);
  const int opcode = byte(prefix);
  if (map == 1 && opcode == 0x77) return prefix + 1;  // vzeroupper has no operands
  const int mode = byte(prefix + 1) >> 6;
  const int base = byte(prefix + 1) & 7;
  const bool has_index = mode != 3 && base == 4;
  const bool is_absolute = mode == 0 && (has_index ? byte(prefix + 2) & 7 : base) == 5;
  const bool has_immediate =
      map == 3 || (map == 1 && ((opcode >= 0x70 && opcode <= 0x73) || (opcode >= 0xc2 && opcode <= 0xc6)));
  return prefix + 2 + has_index + (mode == 1 ? 1 : mode == 2 || is_absolute ? 4 : 0) + has_immediate;
}

Instruction unknown_instruction(std::string_view bytes, std::uint64_t address) {
  return {address, static_cast<std::uint32_t>(bytes.size()), std::string(Instruction::kUnknown),
          to_hex(bytes)};
}

}  // namespace

bool can_disassemble(Architecture architecture) {
  return architecture == Architecture::x86_64 || architecture == Architecture::aarch64 ||
         architecture == Architecture::x86;
}

std::vector<Instruction> disassemble(Architecture architecture, std::string_view bytes, std::uint64_t address,
                                     std::span<const std::uint64_t> starts) {
  Capstone capstone(architecture);
  const bool is_aarch64 = architecture == Architecture::aarch64;
  std::vector<Instruction> instructions;
  auto next_start = starts.begin();
  while (!bytes.empty()) {
    while (next_start != starts.end() && *next_start <= address) ++next_start;
    const bool is_bounded = next_start != starts.end() && !is_aarch64;
    const std::string_view room = bytes.substr(0, is_bounded ? *next_start - address : bytes.size());
    const std::size_t known_size = is_aarch64                             ? 4
                                   : architecture == Architecture::x86_64 ? vector_instruction_size(room)
                                                                          : 0;

    std::optional<Instruction> instruction = capstone.decode(room, address);
    if (!instruction || (known_size != 0 && instruction->size != known_size)) {
      instruction = unknown_instruction(known_size != 0 ? room.substr(0, known_size) : room, address);
    }
    instruction->flow =
        is_aarch64 ? aarch64_flow(instruction->operation()) : x86_flow(instruction->operation());
    if (instruction->flow != Flow::next && instruction->flow != Flow::leave) {
      instruction->target = direct_target(instruction->operands);
    }
    bytes.remove_prefix(instruction->size);
    address += instruction->size;
    instructions.push_back(std::move(*instruction));
  }
  return instructions;
}

}  // namespace cppbench::symbols
