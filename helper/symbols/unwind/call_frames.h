#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "symbols/binary/elf_file.h"
#include "symbols/dwarf/debug_info.h"
#include "symbols/unwind/frame_rule.h"

namespace cppbench::symbols {

/// A binary's unwinding rules: from .eh_frame, from .debug_frame, and for the code that has neither but is
/// known by its shape.
class CallFrames {
 public:
  /// `copies` may hold .debug_frame, or be null. All files must outlive this.
  CallFrames(const ElfFile& code, std::vector<const ElfFile*> copies);

  /// Takes microseconds, so the caller keeps the rule, which stays valid.
  const FrameRule* rule_at(std::uint64_t address);

 private:
  std::optional<FrameRule> find_rule(std::uint64_t address);
  Dwarf_CFI* debug_frame();

  const ElfFile& code_;
  const Abi& abi_;
  std::unique_ptr<Dwarf_CFI, decltype(&dwarf_cfi_end)> eh_frame_;
  std::vector<const ElfFile*> unread_copies_;
  std::unique_ptr<DebugInfo> debug_frame_owner_;
  std::deque<FrameRule> rules_;
};

/// The rule at a function's first instruction.
FrameRule rule_at_entry(const Abi& abi);

}  // namespace cppbench::symbols
