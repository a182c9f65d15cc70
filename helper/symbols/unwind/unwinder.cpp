#include "symbols/unwind/unwinder.h"

#include "symbols/unwind/call_sites.h"

namespace cppbench::symbols {
namespace {

using recording::Architecture;

/// The loader's entry point has no call frame information, and in a stripped loader no name.
bool is_entry_code(const Location& location) {
  constexpr std::uint64_t kLongestEntryCode = 128;
  const ElfFile* file = location.module ? location.module->file() : nullptr;
  return file && !location.symbol && location.address - file->entry_point() < kLongestEntryCode;
}

/// Whether an x86-64 function has set up its frame pointer by this location. Nothing if that cannot be told.
std::optional<bool> has_own_frame(const Location& location) {
  if (!location.symbol || !location.module->file()) return std::nullopt;
  std::string_view done = location.module->file()->code_at(location.symbol->range.begin);
  const bool returns = location.module->file()->code_at(location.address).starts_with('\xc3');
  done = done.substr(0, std::min<std::uint64_t>(location.address - location.symbol->range.begin, 32));
  return !returns && done.find("\x48\x89\xe5") != std::string_view::npos;  // mov rbp, rsp
}

class StackWalk {
 public:
  StackWalk(const ProcessView& view, const Abi& abi, const recording::Registers& registers,
            std::string_view memory)
      : view_(view),
        abi_(abi),
        registers_(registers),
        stack_{register_value(registers, abi.stack_pointer).value_or(0), memory, abi.word_size} {}

  bool run(std::vector<Frame>& frames) {
    std::optional<LocationId> location = view_.locate(registers_.pc);
    if (!location) location = view_.unnamed("[unknown]");
    // Only a signal frame can move the stack pointer down, and a damaged one could do so for ever.
    for (std::size_t left = stack_.bytes.size() / abi_.word_size + 8; location && left > 0; --left) {
      const FrameRule* rule = view_.catalog.frame_rule(*location);
      if (rule && rule->is_signal_frame && !interrupted_) {
        // A handler returns to the trampoline's first byte, and the one before it belongs to nothing.
        frames.push_back({view_.locate(registers_.pc).value_or(*location), false});
      } else {
        frames.push_back({*location, !interrupted_});
      }
      if (rule ? rule->is_outermost : is_entry_code(view_.catalog[*location])) return true;
      if (!(rule ? follow_rule(*rule) : follow_frame_pointer(view_.catalog[*location]))) return false;
      if (registers_.pc == 0) return rule && !interrupted_;
      location = interrupted_ ? view_.locate(registers_.pc) : locate_return(view_, abi_, registers_.pc);
    }
    return false;
  }

 private:
  std::optional<std::uint64_t> value(unsigned number) const { return register_value(registers_, number); }

  bool follow_rule(const FrameRule& rule) {
    if (!value(abi_.stack_pointer) && !rule.is_signal_frame) recover_stack_pointer(rule);
    const std::uint64_t before = value(abi_.stack_pointer).value_or(0);
    if (!apply_rule(rule, abi_, stack_, registers_)) return false;
    const std::uint64_t after = value(abi_.stack_pointer).value_or(0);
    const bool rises = after > before || (after == before && interrupted_);
    interrupted_ = rule.is_signal_frame;
    return rises || rule.is_signal_frame;
  }

  /// An AArch64 frame record lies anywhere in its frame, so following one loses the stack pointer. The
  /// caller's rule says where the caller's own record lies.
  void recover_stack_pointer(const FrameRule& rule) {
    const auto record = value(abi_.frame_pointer);
    for (const FrameRule::Saved& saved : rule.saved) {
      if (record && saved.number == abi_.frame_pointer && rule.cfa_register == abi_.stack_pointer) {
        set_register(registers_, abi_.stack_pointer, *record - saved.offset - rule.cfa_offset);
      }
    }
  }

  /// Nothing if it leads to code that we cannot read, such as generated code.
  std::optional<bool> is_return_address(std::optional<std::uint64_t> address) const {
    const auto location = address ? locate_return(view_, abi_, *address) : std::nullopt;
    if (!location) return false;
    const FrameRule* rule = view_.catalog.frame_rule(*location);
    return rule && rule->is_signal_frame ? true : ends_a_call(view_.catalog[*location]);
  }

  /// In a leaf that keeps no frame, the frame pointer is still its caller's, and following it skips that
  /// caller.
  bool is_frameless_leaf(const Location& location, std::optional<std::uint64_t> recorded_return) const {
    if (!interrupted_) return false;
    if (!abi_.has_link_register) {
      return has_own_frame(location) != true &&
             is_return_address(stack_.word_at(*value(abi_.stack_pointer))) == true;
    }
    // Once the function has called another, the link register points into the function itself.
    std::optional<std::uint64_t> link = value(abi_.return_address);
    const auto caller = link ? locate_return(view_, abi_, *link) : std::nullopt;
    if (!caller || (recorded_return && locate_return(view_, abi_, *recorded_return) == caller)) return false;
    const Location& calling = view_.catalog[*caller];
    return (calling.module != location.module || calling.symbol != location.symbol) &&
           ends_a_call(calling) == true;
  }

  bool follow_frame_pointer(const Location& location) {
    // 32-bit Arm has no one layout of frames.
    if (abi_.architecture == Architecture::arm || (interrupted_ && !value(abi_.stack_pointer))) return false;
    const std::uint64_t record = value(abi_.frame_pointer).value_or(0);
    const bool is_record =
        record % abi_.word_size == 0 && record >= value(abi_.stack_pointer).value_or(lowest_record_);
    const auto return_address = is_record ? stack_.word_at(record + abi_.word_size) : std::nullopt;
    if (is_frameless_leaf(location, return_address)) {
      const bool found = follow_rule(rule_at_entry(abi_));
      if (abi_.has_link_register) set_register(registers_, abi_.stack_pointer, std::nullopt);
      return found;
    }
    if (is_return_address(return_address) == false) return false;

    lowest_record_ = record + 2 * abi_.word_size;
    registers_ = {.pc = *return_address};
    set_register(registers_, abi_.frame_pointer, stack_.word_at(record));
    if (!abi_.has_link_register) set_register(registers_, abi_.stack_pointer, lowest_record_);
    interrupted_ = false;
    return true;
  }

  const ProcessView& view_;
  const Abi& abi_;
  recording::Registers registers_;
  StackCopy stack_;
  bool interrupted_ = true;  // the program counter is no return address
  std::uint64_t lowest_record_ = 0;
};

}  // namespace

std::optional<LocationId> locate_return(const ProcessView& view, const Abi& abi, std::uint64_t& address) {
  if (abi.architecture == Architecture::arm) address &= ~1ULL;  // the Thumb bit
  if (const auto location = view.locate(address - 1)) return location;
  if (abi.architecture != Architecture::aarch64) return std::nullopt;
  // The signature fills the bits above the address, and recordings do not say how wide addresses are.
  for (const int bits : {48, 47, 42, 39, 36}) {
    const std::uint64_t stripped = address & ((1ULL << bits) - 1);
    if (const auto location = view.locate(stripped - 1)) {
      address = stripped;
      return location;
    }
  }
  return std::nullopt;
}

bool unwind(const ProcessView& view, const Abi& abi, const recording::Registers& registers,
            std::string_view memory, std::vector<Frame>& frames) {
  return StackWalk(view, abi, registers, memory).run(frames);
}

}  // namespace cppbench::symbols
