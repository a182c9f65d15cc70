#include <gtest/gtest.h>

#include "symbols/code/data_flow.h"

namespace cppbench::symbols {
namespace {

using std::string_view_literals::operator""sv;
constexpr auto kX86 = recording::Architecture::x86_64;
constexpr auto kArm64 = recording::Architecture::aarch64;

Instruction decode_x86(std::string_view bytes) { return disassemble(kX86, bytes, 0x1000).at(0); }
Instruction decode_arm64(std::uint32_t word) {
  return disassemble(kArm64, {reinterpret_cast<const char*>(&word), 4}, 0x1000).at(0);
}

TEST(Disassembler, TellsWhereControlGoes) {
  EXPECT_EQ(decode_x86("\xe8\x0b\0\0\0"sv).flow, Flow::call);
  EXPECT_EQ(decode_x86("\xe8\x0b\0\0\0"sv).target, 0x1010);
  EXPECT_EQ(decode_x86("\x75\xfe").flow, Flow::branch);
  EXPECT_EQ(decode_x86("\x75\xfe").target, 0x1000);
  EXPECT_EQ(decode_x86("\xf2\xff\x25\x10\0\0\0"sv).flow, Flow::jump);  // bnd jmp [rip + 0x10]
  EXPECT_EQ(decode_x86("\xf2\xff\x25\x10\0\0\0"sv).target, std::nullopt);
  EXPECT_EQ(decode_x86("\xf3\xc3").flow, Flow::leave);
  EXPECT_EQ(decode_arm64(0x94000004).target, 0x1010);  // bl
  EXPECT_EQ(decode_arm64(0x36180040).target, 0x1008);  // tbz w0, #3
  EXPECT_EQ(decode_arm64(0x54ffffe1).flow, Flow::branch);
  EXPECT_EQ(decode_arm64(0xd63f0020).flow, Flow::call);  // blr x1
  EXPECT_EQ(decode_arm64(0xd63f0020).target, std::nullopt);
}

TEST(Disassembler, GoesOnAfterAVectorInstructionThatCapstoneLacks) {
  // tdpbssd tmm0, tmm1, tmm2; vaddph zmm0, zmm1, [rax + rbx + 0x100]; ret
  const auto listed = disassemble(kX86, "\xc4\xe2\x6b\x5e\xc1\x62\xf5\x74\x48\x58\x44\x18\x04\xc3", 0);
  ASSERT_EQ(listed.size(), 3);
  EXPECT_EQ(listed[0].mnemonic, Instruction::kUnknown);
  EXPECT_EQ(listed[0].operands, "c4e26b5ec1");
  EXPECT_EQ(listed[2].mnemonic, "ret");
}

TEST(Disassembler, RestartsAtTheNextKnownAddress) {
  const std::vector<std::uint64_t> starts{0, 4};
  const auto listed = disassemble(kX86, "\x90\x06\x90\x90\xc3", 0, starts);
  ASSERT_EQ(listed.size(), 3);
  EXPECT_EQ(listed[1].operands, "069090");
  EXPECT_EQ(listed[2].address, 4);
  EXPECT_EQ(disassemble(kArm64, "\xff\xff\xff\xff\xc0\x03\x5f\xd6", 0).at(1).mnemonic, "ret");
}

bool x86_waits(std::string_view first, std::string_view second) {
  return (data_flow(kX86, decode_x86(first)).loads & data_flow(kX86, decode_x86(second)).reads).any();
}

TEST(DataFlow, FollowsX86Loads) {
  constexpr auto kLoadEax = "\x8b\x07";
  EXPECT_TRUE(x86_waits(kLoadEax, "\x48\x01\xc3"));                 // add rbx, rax
  EXPECT_TRUE(x86_waits(kLoadEax, "\x84\xc0"));                     // test al, al
  EXPECT_TRUE(x86_waits(kLoadEax, "\x89\x18"));                     // mov [rax], ebx
  EXPECT_TRUE(x86_waits(kLoadEax, "\xf7\xf1"));                     // div ecx
  EXPECT_FALSE(x86_waits(kLoadEax, "\x89\xd8"));                    // mov eax, ebx
  EXPECT_FALSE(x86_waits(kLoadEax, "\x31\xc0"));                    // xor eax, eax
  EXPECT_TRUE(x86_waits("\x44\x8b\x07", "\x4c\x01\xc0"));           // mov r8d, [rdi]; add rax, r8
  EXPECT_TRUE(x86_waits("\x39\x07", "\x75\x02"));                   // cmp [rdi], eax; jne
  EXPECT_FALSE(x86_waits("\x48\x8d\x07", "\x48\x01\xc3"));          // lea is no load
  EXPECT_TRUE(x86_waits("\xc5\xfc\x10\x07", "\x0f\x58\xc8"));       // vmovups ymm0, [rdi]; addps xmm1, xmm0
  EXPECT_FALSE(x86_waits("\xc5\xfc\x11\x07", "\x0f\x58\xc8"));      // a store, which Capstone calls a read
  EXPECT_FALSE(x86_waits("\xc5\xfc\x10\x07", "\xc5\xf4\x58\xc2"));  // vaddps ymm0, ymm1, ymm2
}

bool arm64_waits(std::uint32_t first, std::uint32_t second) {
  return (data_flow(kArm64, decode_arm64(first)).loads & data_flow(kArm64, decode_arm64(second)).reads).any();
}

TEST(DataFlow, FollowsAArch64Loads) {
  constexpr std::uint32_t kCompare = 0xeb02001f;      // cmp x0, x2
  EXPECT_TRUE(arm64_waits(0xb9400020, kCompare));     // ldr w0, [x1]
  EXPECT_TRUE(arm64_waits(0xa9400823, kCompare));     // ldp x3, x2, [x1]
  EXPECT_FALSE(arm64_waits(0xf9000020, kCompare));    // str x0, [x1]
  EXPECT_FALSE(arm64_waits(0xf8408403, kCompare));    // ldr x3, [x0], #8: the new x0 does not wait
  EXPECT_FALSE(arm64_waits(0xb9400020, 0xaa0103e0));  // mov x0, x1
  EXPECT_TRUE(arm64_waits(0xb9400020, 0xb4000040));   // cbz x0
  EXPECT_TRUE(arm64_waits(0x3dc00020, 0x4e22cc20));   // ldr q0, [x1]; fmla v0.4s, v1.4s, v2.4s
  EXPECT_FALSE(data_flow(kArm64, decode_arm64(kCompare)).writes[0]);
}

}  // namespace
}  // namespace cppbench::symbols
