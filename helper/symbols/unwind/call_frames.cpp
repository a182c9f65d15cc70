#include "symbols/unwind/call_frames.h"

#include <array>
#include <cstdlib>
#include <span>

namespace cppbench::symbols {
namespace {

void add_register_rule(Dwarf_Frame* frame, unsigned number, const Abi& abi, FrameRule& rule) {
  std::array<Dwarf_Op, 3> storage;
  Dwarf_Op* first = nullptr;
  std::size_t count = 0;
  if (dwarf_frame_register(frame, number, storage.data(), &first, &count) != 0) return;
  if (count == 0) {
    // libdw also calls a register undefined that the rules merely do not mention, and which is unchanged.
    if (first && number == rule.return_register) rule.is_outermost = true;
    return;
  }
  const std::span<const Dwarf_Op> ops(first, count);
  const bool starts_at_cfa = ops[0].atom == DW_OP_call_frame_cfa;
  if (starts_at_cfa && count == 2 && ops[1].atom == DW_OP_stack_value && number == abi.stack_pointer) return;
  if (starts_at_cfa && (count == 1 || (count == 2 && ops[1].atom == DW_OP_plus_uconst))) {
    rule.saved.push_back({number, count == 2 ? static_cast<std::int64_t>(ops[1].number) : 0});
  } else {
    rule.saved.push_back({number, 0, {ops.begin(), ops.end()}});
  }
}

std::optional<FrameRule> rule_from_table(Dwarf_CFI* table, std::uint64_t address, const Abi& abi) {
  Dwarf_Frame* frame = nullptr;
  if (!table || dwarf_cfi_addrframe(table, address, &frame) != 0) return std::nullopt;
  const std::unique_ptr<Dwarf_Frame, decltype(&std::free)> owner(frame, std::free);
  FrameRule rule;
  rule.return_register = dwarf_frame_info(frame, nullptr, nullptr, &rule.is_signal_frame);
  Dwarf_Op* cfa = nullptr;
  std::size_t count = 0;
  if (dwarf_frame_cfa(frame, &cfa, &count) != 0 || count == 0) return std::nullopt;
  if (count == 1 && cfa->atom == DW_OP_bregx) {
    rule.cfa_register = cfa->number;
    rule.cfa_offset = static_cast<std::int64_t>(cfa->number2);
  } else {
    rule.cfa_expression.assign(cfa, cfa + count);
  }
  for (unsigned number = 0; number < abi.register_count; ++number)
    add_register_rule(frame, number, abi, rule);
  return rule;
}

/// Linux's AArch64 signal trampoline has no usable call frame information.
bool is_aarch64_signal_return(const ElfFile& code, std::uint64_t address) {
  constexpr std::uint64_t kSigreturn = 0xd4000001'd2801168;  // mov x8, #139; svc #0
  // The address is one of the two instructions, or one byte short of the first, where a handler returns to.
  const std::uint64_t instruction = (address + 1) & ~3ULL;
  return number_at<std::uint64_t>(code.code_at(instruction), 0) == kSigreturn ||
         (instruction == address && number_at<std::uint64_t>(code.code_at(address - 4), 0) == kSigreturn);
}

FrameRule aarch64_signal_rule(const Abi& abi) {
  constexpr std::int64_t kRegisters =
      312;  // past the siginfo and the head of the ucontext: x0 to x30, sp, pc
  FrameRule rule{.cfa_register = abi.stack_pointer, .return_register = FrameRule::kProgramCounter};
  rule.is_signal_frame = true;
  for (unsigned number = 0; number <= FrameRule::kProgramCounter; ++number) {
    rule.saved.push_back({number, kRegisters + 8 * number});
  }
  return rule;
}

/// lld and mold describe no PLT. On x86-64 the stubs that bind lazily push up to two words.
FrameRule plt_rule(const ElfFile::Section& plt, std::uint64_t address, const Abi& abi) {
  FrameRule rule = rule_at_entry(abi);
  if (abi.architecture != recording::Architecture::x86_64 || plt.name != ".plt") return rule;
  const std::uint64_t offset = address - plt.header.sh_addr;
  const std::string_view code = ElfFile::contents(&plt);
  if (code.starts_with("\xff\x35") && offset < 16) rule.cfa_offset += offset < 6 ? 8 : 16;
  if (offset >= 16 && offset % 16 >= 11 && number_at<char>(code, offset / 16 * 16 + 6) == '\x68')
    rule.cfa_offset += 8;
  return rule;
}

}  // namespace

FrameRule rule_at_entry(const Abi& abi) {
  FrameRule rule{.cfa_register = abi.stack_pointer, .return_register = abi.return_address};
  if (!abi.has_link_register) {
    rule.cfa_offset = abi.word_size;
    rule.saved.push_back({abi.return_address, -rule.cfa_offset});
  }
  return rule;
}

CallFrames::CallFrames(const ElfFile& code, std::vector<const ElfFile*> copies)
    : code_(code),
      abi_(Abi::of(code.architecture())),
      eh_frame_(dwarf_getcfi_elf(code.handle()), dwarf_cfi_end),
      unread_copies_(std::move(copies)) {}

const FrameRule* CallFrames::rule_at(std::uint64_t address) {
  std::optional<FrameRule> rule = find_rule(address);
  return rule ? &rules_.emplace_back(std::move(*rule)) : nullptr;
}

std::optional<FrameRule> CallFrames::find_rule(std::uint64_t address) {
  if (abi_.architecture == recording::Architecture::aarch64) {
    if (is_aarch64_signal_return(code_, address)) return aarch64_signal_rule(abi_);
    // Clang before 15 describes no epilogue.
    constexpr std::uint32_t kReturn = 0xd65f03c0;
    if (address % 4 == 0 && number_at<std::uint32_t>(code_.code_at(address), 0) == kReturn)
      return rule_at_entry(abi_);
  }
  if (auto rule = rule_from_table(eh_frame_.get(), address, abi_)) return rule;
  const ElfFile::Section* section = code_.code_section_at(address);
  if (section && section->is_plt()) return plt_rule(*section, address, abi_);
  return rule_from_table(debug_frame(), address, abi_);
}

Dwarf_CFI* CallFrames::debug_frame() {
  for (const ElfFile* copy : std::exchange(unread_copies_, {})) {
    const bool has_table = copy && (copy->section(".debug_frame") || copy->section(".zdebug_frame"));
    if (has_table && !debug_frame_owner_) debug_frame_owner_ = DebugInfo::open(*copy);
  }
  return debug_frame_owner_ ? dwarf_getcfi(debug_frame_owner_->handle()) : nullptr;
}

}  // namespace cppbench::symbols
