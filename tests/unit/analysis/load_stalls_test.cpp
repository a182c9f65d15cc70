#include "analysis/annotate/load_stalls.h"

#include <gtest/gtest.h>

namespace cppbench::analysis {
namespace {

/// One instruction a string, each at the address of its index. A jump's operand is its target.
std::optional<std::size_t> stall_of(std::size_t index, const std::vector<std::string>& lines) {
  std::vector<symbols::Instruction> code;
  for (const std::string& line : lines) {
    const std::size_t space = line.find(' ');
    auto& one = code.emplace_back(
        symbols::Instruction{code.size(), 1, line.substr(0, space), line.substr(space + 1)});
    if (one.mnemonic == "call") one.flow = symbols::Flow::call;
    if (one.mnemonic[0] != 'j') continue;
    one.flow = one.mnemonic == "jmp" ? symbols::Flow::jump : symbols::Flow::branch;
    one.target = std::stoull(one.operands);
  }
  return LoadStalls(recording::Architecture::x86_64, code).load_before(index);
}

TEST(LoadStalls, LooksBackEightInstructions) {
  std::vector<std::string> lines(9, "inc rcx");
  lines.front() = "mov rax, [rdi]";
  lines.back() = "add rbx, rax";
  EXPECT_EQ(stall_of(8, lines), 0);
  lines.insert(lines.begin() + 1, "inc rcx");
  EXPECT_EQ(stall_of(9, lines), std::nullopt);
}

TEST(LoadStalls, StopsAtALaterWriteOrACall) {
  EXPECT_EQ(stall_of(2, {"mov rax, [rdi]", "mov eax, 1", "add rbx, rax"}), std::nullopt);
  EXPECT_EQ(stall_of(2, {"mov rax, [rdi]", "call rdx", "add rbx, rax"}), std::nullopt);
}

TEST(LoadStalls, GoesAroundTheBackEdgeRatherThanOutOfTheLoop) {
  EXPECT_EQ(stall_of(1, {"mov rax, [rsi]", "add rbx, rax", "mov rax, [rdi]", "dec rcx", "jne 1"}), 2);
  EXPECT_EQ(stall_of(1, {"mov rax, [rsi]", "add rbx, rax", "dec rcx", "jne 1"}), std::nullopt);
}

TEST(LoadStalls, AJumpBackFromAColdBlockIsNoLoop) {
  EXPECT_EQ(stall_of(2, {"jne 4", "mov rax, [rsi]", "add rbx, rax", "jmp 9", "mov eax, 1", "jmp 2"}), 1);
}

}  // namespace
}  // namespace cppbench::analysis
