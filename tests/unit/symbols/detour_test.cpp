#include "symbols/heap/detour.h"

#include <gmock/gmock.h>

#include "format/heap_plan.h"
#include "symbols/code/disassembler.h"

namespace cppbench::symbols {
namespace {

constexpr std::uint64_t kDetourEntry = 0x1000;

std::optional<DetourCode> detour_for(recording::Architecture machine, std::string_view code) {
  return assemble_detour(machine, {.entry = kDetourEntry,
                                   .code = code,
                                   .limit = kDetourEntry + code.size(),
                                   .room = 0x8000,
                                   .thunk = 0x9000});
}

/// Where the displaced instructions may go on.
std::vector<std::uint64_t> targets_from_room(recording::Architecture machine, std::string_view code) {
  const std::string room = detour_for(machine, code).value().room.substr(format::heap::kDisplacedOffset);
  std::vector<std::uint64_t> targets;
  for (const Instruction& instruction : disassemble(machine, room, 0x8000 + format::heap::kDisplacedOffset)) {
    if (instruction.target) targets.push_back(*instruction.target);
  }
  return targets;
}

TEST(Detour, ADisplacedBranchKeepsItsTarget) {
  // test rdi, rdi; je +0x10; ret
  EXPECT_THAT(targets_from_room(recording::Architecture::x86_64, "\x48\x85\xff\x74\x10\xc3"),
              testing::ElementsAre(0x1015, 0x1005));
  // cbz x0, +0x20
  EXPECT_THAT(targets_from_room(recording::Architecture::aarch64, {"\x00\x01\x00\xb4", 4}),
              testing::ElementsAre(0x8010, 0x1004, 0x1020));
}

TEST(Detour, RefusesAFunctionThatIsShorterThanTheJump) {
  EXPECT_FALSE(detour_for(recording::Architecture::x86_64, "\xc3"));
}

TEST(Detour, RefusesAFunctionThatLoopsBackIntoTheJump) {
  // nop; test rdi, rdi; nop; jne to the test; ret
  EXPECT_FALSE(detour_for(recording::Architecture::x86_64, "\x90\x48\x85\xff\x90\x75\xfa\xc3"));
}

}  // namespace
}  // namespace cppbench::symbols
