#include "symbols/stack_resolver.h"

#include <gtest/gtest.h>

#include <random>

#include "symbols/address_space.h"

namespace cppbench::symbols {
namespace {

class StackResolverTest : public testing::Test {
 protected:
  static constexpr recording::Moment kParent{.pid = 10, .tid = 10};
  static constexpr recording::Moment kChild{.pid = 11, .tid = 11};
  static constexpr const char* kAnonymous = "[unknown in anonymous memory]";

  StackResolverTest() {
    resolver.facts({.architecture = recording::Architecture::aarch64});
    resolver.symbols(
        {.path = "/a.so", .text_offset = 0, .symbols = {{0, 0x100, "first"}, {0x100, 0x100, "second"}}});
    resolver.symbols({.path = "/b.so", .text_offset = 0, .symbols = {{0, 0x1000, "other"}}});
  }

  std::vector<std::string> names(const recording::Stack& stack, recording::Moment at = kParent) {
    const ResolvedStack resolved = resolver.resolve(at, stack);
    truncated = resolved.truncated;
    std::vector<std::string> names;
    for (const LocationId location : resolved.locations) {
      names.push_back(symbolizer.function(symbolizer.functions_at(location).back()).name);
    }
    return names;
  }

  std::string name_at(std::uint64_t address, recording::Moment at = kParent) {
    return names({.addresses = {&address, 1}}, at).at(0);
  }

  Symbolizer symbolizer{{}};
  StackResolver resolver{symbolizer};
  bool truncated = false;
};

TEST_F(StackResolverTest, NamesComeFromTheMappingThatIsLive) {
  resolver.mapped(kParent, {0x1000, 0x2000, 0, "/a.so"});
  resolver.forked(kChild, kParent.pid, kParent.tid);
  resolver.mapped(kParent, {0x1000, 0x1100, 0, "/b.so"});
  EXPECT_EQ(name_at(0x1000), "other");
  EXPECT_EQ(name_at(0x1100), "second");
  EXPECT_EQ(name_at(0x1f00), "[unknown in a.so]");
  EXPECT_EQ(name_at(0x1000, kChild), "first");
  resolver.executed(kChild);
  EXPECT_EQ(name_at(0x1000, kChild), "[unknown]");
  resolver.run_started();
  EXPECT_EQ(name_at(0x1000), "[unknown]");
}

TEST_F(StackResolverTest, GeneratedCodeVariesWithTime) {
  resolver.code_loaded(kParent, {0x1000, 0x300, "old"});
  resolver.mapped(kParent, {0x1000, 0x2000});
  resolver.code_unloaded(kParent, 0x1100, 0x100);
  EXPECT_EQ(name_at(0x10ff), "old");
  EXPECT_EQ(name_at(0x1100), kAnonymous);
  EXPECT_EQ(name_at(0x1200), "old");
  resolver.code_loaded(kParent, {0x1000, 0x10, "new"});
  EXPECT_EQ(name_at(0x1000), "new");
  resolver.code_unloaded(kParent, 0x1000, 0x10);
  EXPECT_EQ(name_at(0x1000), kAnonymous);
}

TEST_F(StackResolverTest, CodeInAFileIsNeverGenerated) {
  resolver.mapped(kParent, {0x1000, 0x2000, 0, "/a.so"});
  resolver.mapped(kParent, {0x2000, 0x3000, 0, "/memfd:jit-cache (deleted)"});
  resolver.code_loaded(kParent, {0x1000, 0x2000, "block"});
  EXPECT_EQ(name_at(0x1000), "first");
  EXPECT_EQ(name_at(0x2000), "block");
}

TEST_F(StackResolverTest, BlocksOfOneNameStayApartByDomainAndGuestAddress) {
  resolver.code_loaded(kParent, {0x1000, 1, "block", "cpu", 0x80});
  resolver.code_loaded(kParent, {0x1001, 1, "block", "cpu", 0x90});
  resolver.code_loaded(kParent, {0x1002, 1, "block", "dsp", 0x80});
  resolver.code_loaded(kParent, {0x1003, 1, "block", "cpu", 0x80});
  for (std::uint64_t address = 0x1000; address < 0x1004; ++address) name_at(address);
  ASSERT_EQ(symbolizer.function_count(), 3);
  EXPECT_EQ(symbolizer.function(2).domain, "dsp");
  EXPECT_EQ(symbolizer.function(2).guest_address, 0x80);
  EXPECT_EQ(symbolizer.function(2).origin, Origin::generated);
}

TEST_F(StackResolverTest, AReturnAddressBelongsToTheCallBeforeIt) {
  resolver.mapped(kParent, {0x1000, 0x2000, 0, "/a.so"});
  const std::vector<std::uint64_t> chain{0x1100, 0x002a'3480'0000'1100, 0xdead0000};
  EXPECT_EQ(names({.addresses = chain}), (std::vector<std::string>{"second", "first"}));
  EXPECT_TRUE(truncated);
  names({.addresses = std::span(chain).first(2)});
  EXPECT_FALSE(truncated);
}

TEST_F(StackResolverTest, KernelFramesLieBelowTheInterruptedInstruction) {
  constexpr std::uint64_t kKernel = 0xffff'8000'0000'0000;
  resolver.symbols(
      {.path = "[kernel.kallsyms]", .absolute = true, .symbols = {{kKernel, 0x10, "do_page_fault"}}});
  resolver.mapped({.pid = recording::kKernelPid}, {kKernel, kKernel + 0x1000, kKernel, "[kernel.kallsyms]"});
  resolver.mapped(kParent, {0x1000, 0x2000, 0, "/a.so"});
  const std::vector<std::uint64_t> chain{kKernel + 4, kKernel + 0x100, 0x1100};
  EXPECT_EQ(names({.addresses = chain, .in_kernel = true}),
            (std::vector<std::string>{"do_page_fault", "[kernel]", "second"}));
}

TEST_F(StackResolverTest, NamedFramesWithoutANameAreGroupedByModule) {
  const std::vector<recording::NamedFrame> frames{{"game.exe", ""}, {"game.exe", "tick"}};
  EXPECT_EQ(names({.named = frames}), (std::vector<std::string>{"[unknown in game.exe]", "tick"}));
}

TEST(RangeMap, AgreesWithAnArray) {
  std::mt19937 random(7);
  RangeMap<int> map;
  std::array<int, 64> expected{};
  for (int value = 1; value < 2000; ++value) {
    const std::uint64_t begin = random() % 64;
    const std::uint64_t end = begin + random() % (65 - begin);
    const bool erases = random() % 3 == 0;
    const RangeMap<int> copy = map;
    const std::array before = expected;
    erases ? map.erase({begin, end}) : map.assign({begin, end}, value);
    std::fill(expected.begin() + begin, expected.begin() + end, erases ? 0 : value);
    for (std::uint64_t address = 0; address < 64; ++address) {
      ASSERT_EQ(map.find(address) ? *map.find(address) : 0, expected[address]);
      ASSERT_EQ(copy.find(address) ? *copy.find(address) : 0, before[address]);
    }
  }
}

}  // namespace
}  // namespace cppbench::symbols
