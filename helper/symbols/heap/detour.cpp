#include "symbols/heap/detour.h"

#include "format/heap_plan.h"
#include "support/text.h"
#include "symbols/binary/elf_file.h"
#include "symbols/code/disassembler.h"

namespace cppbench::symbols {
namespace {

std::string little_endian(std::uint32_t word) { return {reinterpret_cast<const char*>(&word), sizeof word}; }

/// Machine code that knows where it will lie.
struct Assembly {
  std::uint64_t start = 0;
  std::string bytes;

  std::uint64_t here() const { return start + bytes.size(); }
  /// An x86 instruction that ends with its distance to the target.
  void add_x86(std::string_view opcode, std::uint64_t target) {
    bytes += opcode;
    bytes += little_endian(target - here() - 4);
  }
};

/// The distance in an operand such as [rip - 0x12].
std::optional<std::int32_t> distance_from_rip(std::string_view operands) {
  const std::size_t at = operands.find("[rip ");
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view digits = operands.substr(at + 7, operands.find(']', at) - at - 7);
  const auto size = parse_number<std::int64_t>(digits.substr(digits.starts_with("0x") ? 2 : 0), 16);
  return size ? std::optional<std::int32_t>(operands[at + 5] == '-' ? -*size : *size) : std::nullopt;
}

bool move_x86_instruction(const Instruction& instruction, std::string bytes, Assembly& room) {
  if (instruction.mnemonic == Instruction::kUnknown) return false;
  const std::uint64_t next = instruction.address + instruction.size;
  if (instruction.flow == Flow::call) {
    // The callee returns to the function itself, which has unwind tables. So: push rax, lea rax, xchg [rsp].
    room.add_x86("\x50\x48\x8d\x05", next);
    room.bytes += "\x48\x87\x04\x24";
    if (!instruction.target && !bytes.starts_with("\xff\x15")) return false;
    bytes[1] = '\x25';  // call [rip + n] becomes jmp [rip + n]
  }
  if (instruction.target && instruction.flow == Flow::branch) {
    if (instruction.operation().starts_with("loop") || instruction.operation().ends_with("cxz")) return false;
    const char condition = static_cast<char>(bytes[bytes.size() - (bytes.size() < 6 ? 2 : 5)] & 0x0f);
    room.add_x86(std::string{'\x0f', static_cast<char>(0x80 | condition)}, *instruction.target);
  } else if (instruction.target) {
    room.add_x86("\xe9", *instruction.target);
  } else if (instruction.operands.find("[rip") != std::string::npos) {
    const std::optional<std::int32_t> distance = distance_from_rip(instruction.operands);
    const std::size_t at = distance ? bytes.find(little_endian(*distance), 2) : std::string::npos;
    if (at == std::string::npos) return false;
    room.bytes += bytes.replace(at, 4, little_endian(*distance + instruction.address - room.here()));
  } else {
    room.bytes += bytes;
  }
  return true;
}

std::optional<DetourCode> x86_detour(const DetourRequest& request) {
  Assembly jump{request.entry};
  jump.add_x86("\xe9", request.room);
  if (jump.here() > request.limit) return std::nullopt;

  Assembly room{request.room, {'\x6a', static_cast<char>(request.function)}};  // push
  room.add_x86("\xe9", request.thunk);
  room.bytes.resize(format::heap::kDisplacedOffset);
  std::uint64_t resume = request.entry;
  for (const Instruction& instruction :
       disassemble(recording::Architecture::x86_64, request.code, request.entry)) {
    if (instruction.target > request.entry && instruction.target < jump.here()) return std::nullopt;
    if (instruction.address >= jump.here()) continue;
    const std::string_view bytes = request.code.substr(instruction.address - request.entry, instruction.size);
    if (!move_x86_instruction(instruction, std::string(bytes), room)) return std::nullopt;
    resume = instruction.address + instruction.size;
    // What follows a call inside the first bytes would be overwritten before it returns.
    if (instruction.flow == Flow::call && resume < jump.here()) return std::nullopt;
  }
  room.add_x86("\xe9", resume);
  return DetourCode{jump.bytes, room.bytes};
}

/// A signed number in some bits of an AArch64 instruction.
struct Field {
  int lowest;
  int width;

  std::int64_t of(std::uint32_t word) const {
    return static_cast<std::int32_t>(word << (32 - lowest - width)) >> (32 - width);
  }
  bool holds(std::int64_t value) const { return value == of(with(0, value)); }
  std::uint32_t with(std::uint32_t word, std::int64_t value) const {
    const std::uint32_t mask = ((1U << width) - 1) << lowest;
    return (word & ~mask) | (static_cast<std::uint32_t>(value) << lowest & mask);
  }
};

constexpr Field kBranchDistance{0, 26};
constexpr Field kWideDistance{5, 19};
constexpr Field kTestDistance{5, 14};

bool add_aarch64_branch(Assembly& code, std::uint64_t target) {
  const std::int64_t words = static_cast<std::int64_t>(target - code.here()) / 4;
  code.bytes += little_endian(kBranchDistance.with(0x14000000, words));
  return kBranchDistance.holds(words);
}

/// Moves the instruction at `from`, and goes on after it.
bool move_aarch64_instruction(std::uint32_t word, std::uint64_t from, Assembly& room) {
  const bool is_test = (word & 0x7e000000) == 0x36000000;
  if (is_test || (word & 0x7e000000) == 0x34000000 || (word & 0xff000010) == 0x54000000) {
    // A conditional branch cannot reach far, so it leads to a plain one.
    const Field& distance = is_test ? kTestDistance : kWideDistance;
    room.bytes += little_endian(distance.with(word, 2));
    return add_aarch64_branch(room, from + 4) && add_aarch64_branch(room, from + 4 * distance.of(word));
  }
  if ((word & 0xfc000000) == 0x14000000) return add_aarch64_branch(room, from + 4 * kBranchDistance.of(word));
  if ((word & 0x9f000000) == 0x90000000) {  // adrp
    constexpr Field kLowPages{29, 2};
    const std::int64_t pages = kWideDistance.of(word) * 4 + (kLowPages.of(word) & 3) +
                               static_cast<std::int64_t>((from >> 12) - (room.here() >> 12));
    word = kLowPages.with(kWideDistance.with(word, pages >> 2), pages);
  } else if ((word & 0x9f000000) == 0x10000000 || (word & 0x3b000000) == 0x18000000 || word >> 26 == 0x25) {
    return false;  // adr, a load of a literal, or bl
  }
  room.bytes += little_endian(word);
  return add_aarch64_branch(room, from + 4);
}

std::optional<DetourCode> aarch64_detour(const DetourRequest& request) {
  const auto first = number_at<std::uint32_t>(request.code, 0);
  Assembly jump{request.entry};
  Assembly room{request.room, little_endian(0xd2800010 | request.function << 5)};  // mov x16
  if (!first || !add_aarch64_branch(jump, request.room) || !add_aarch64_branch(room, request.thunk) ||
      !move_aarch64_instruction(*first, request.entry, room)) {
    return std::nullopt;
  }
  return DetourCode{jump.bytes, room.bytes};
}

}  // namespace

std::optional<DetourCode> assemble_detour(recording::Architecture architecture,
                                          const DetourRequest& request) {
  std::optional<DetourCode> detour;
  if (architecture == recording::Architecture::x86_64) detour = x86_detour(request);
  if (architecture == recording::Architecture::aarch64) detour = aarch64_detour(request);
  return detour && detour->room.size() <= format::heap::kRoomSize ? detour : std::nullopt;
}

}  // namespace cppbench::symbols
