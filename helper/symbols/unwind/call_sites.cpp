#include "symbols/unwind/call_sites.h"

namespace cppbench::symbols {
namespace {

using recording::Architecture;

template <typename Number>
std::optional<Number> before_return(const Location& call, unsigned distance) {
  return number_at<Number>(call.module->file()->code_at(call.address + 1 - distance), 0);
}

std::optional<std::uint64_t> direct_call_target(const Location& call) {
  const Architecture architecture = call.module->file()->architecture();
  if (architecture == Architecture::aarch64) {
    const std::uint32_t word = before_return<std::uint32_t>(call, 4).value_or(0);
    if (word >> 26 != 0x25) return std::nullopt;  // bl
    return call.address - 3 + (static_cast<std::int32_t>(word << 6) >> 4);
  }
  if (architecture == Architecture::arm || before_return<std::uint8_t>(call, 5) != 0xe8) return std::nullopt;
  return call.address + 1 + before_return<std::int32_t>(call, 4).value_or(0);
}

bool ends_an_indirect_x86_call(const Location& call) {
  for (const unsigned size : {2, 3, 4, 6, 7}) {
    const bool is_call = (before_return<std::uint8_t>(call, size - 1).value_or(0) & 0x38) == 0x10;
    if (is_call && before_return<std::uint8_t>(call, size) == 0xff) return true;
  }
  return false;
}

}  // namespace

std::optional<bool> ends_a_call(const Location& location) {
  const ElfFile* file = location.module ? location.module->file() : nullptr;
  if (!file || file->architecture() == Architecture::arm) return std::nullopt;
  if (const auto target = direct_call_target(location); target && !file->code_at(*target).empty())
    return true;
  if (file->architecture() != Architecture::aarch64) return ends_an_indirect_x86_call(location);
  return (before_return<std::uint32_t>(location, 4).value_or(0) & 0xfefff000) == 0xd63f0000;  // blr, blraa
}

const Symbol* direct_callee(Location& location) {
  if (!location.direct_callee) {
    const auto target =
        location.module && location.module->file() ? direct_call_target(location) : std::nullopt;
    const Symbol* symbol = target ? location.module->symbols().find(*target) : nullptr;
    // The end of an indirect call can look like a direct one, but will not lead to a function's first byte.
    location.direct_callee = symbol && symbol->range.begin == *target ? symbol : nullptr;
  }
  return *location.direct_callee;
}

}  // namespace cppbench::symbols
