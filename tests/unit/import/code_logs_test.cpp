#include "import/jit/code_logs.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "support/error.h"

namespace cppbench::import {
namespace {

std::string blocks_of_map(const std::string& text) {
  std::istringstream input(text);
  std::string blocks;
  for (const recording::GeneratedCode& code : without_times(read_perf_map(input)))
    blocks += fmt::format("{:x}+{:x} {};", code.start, code.size, code.name);
  return blocks;
}

TEST(PerfMap, ReadsTheSameAsWindowsSavesIt) {
  const std::string expected = "100+10 f a.js:1;200+8 g;";
  EXPECT_EQ(blocks_of_map("100 10 f a.js:1\n200 8 g\n"), expected);
  EXPECT_EQ(blocks_of_map("\xef\xbb\xbf"
                          "0x100 0x10 f a.js:1\r\n\r\n200\t8\tg"),
            expected);
}

TEST(PerfMap, NamesWhatAnEditorOrASpreadsheetHasChanged) {
  const auto refusal = [](const std::string& saved) -> std::string {
    try {
      return blocks_of_map(saved);
    } catch (const Error& error) {
      return error.what();
    }
  };
  std::string wide = "\xff\xfe";
  for (const char letter : std::string("100 10 f\r\n")) wide += {letter, '\0'};
  EXPECT_EQ(refusal(""), "it is empty");
  EXPECT_THAT(refusal(wide), testing::HasSubstr("UTF-16"));
  EXPECT_THAT(refusal("100 10 f\r200 8 g\r"), testing::HasSubstr("carriage return"));
  EXPECT_THAT(refusal("\"100 10 f<a, b>\"\n"), testing::HasSubstr("no quotes"));
}

TEST(PerfMap, AReusedAddressBelongsToNeitherBlock) {
  EXPECT_EQ(blocks_of_map("100 20 old\n110 20 new\n100 20 old\n"),
            "100+10 old;110+10 [generated code at a reused address];120+10 new;");
}

TEST(PerfMap, OtherTextIsRefused) { EXPECT_THROW(blocks_of_map("hello world\n"), Error); }

template <typename... Fields>
std::string packed(Fields... fields) {
  return (std::string(reinterpret_cast<const char*>(&fields), sizeof fields) + ...);
}

TEST(Jitdump, AMoveUnloadsTheOldPlaceAndAPartOfARecordIsPassedOver) {
  using U64 = std::uint64_t;
  std::istringstream input(packed(0x4A695444, 1, 40, 62, 0, 1, U64{0}, U64{0}) +
                           packed(0, 58, U64{5}, 1, 1, U64{0x100}, U64{0x100}, U64{16}, U64{7}, 'f', '\0') +
                           packed(1, 64, U64{9}, 1, 1, U64{0x200}, U64{0x100}, U64{0x200}, U64{16}, U64{7}) +
                           packed(0, 500, U64{11}));
  std::string changes;
  for (const CodeChange& change : read_jitdump(input).changes)
    changes += fmt::format("{} {}{:x} {};", change.time_ns, change.unloads ? '-' : '+', change.code.start,
                           change.code.name);
  EXPECT_EQ(changes, "5 +100 f;9 -100 ;9 +200 f;");
}

}  // namespace
}  // namespace cppbench::import
