#include "support/text.h"

#include <gtest/gtest.h>

#include "support/process.h"

namespace cppbench {
namespace {

TEST(Text, DurationsHaveThreeDigitsInTheLargestUnit) {
  EXPECT_EQ(format_duration(0), "0 ns");
  EXPECT_EQ(format_duration(1.634), "1.63 ns");
  EXPECT_EQ(format_duration(999.7), "1.00 µs");
  EXPECT_EQ(format_duration(12'345'678), "12.3 ms");
  EXPECT_EQ(format_duration(4e12), "4000 s");
}

TEST(Text, ControlCharactersAreSpeltOut) {
  EXPECT_EQ(printable("a\x1b[2Jb\n\xc2\x9b é"), "a\\x1b[2Jb\\x0a\\u009b é");
  EXPECT_EQ(printable_lines("a\nb\r"), "a\nb\\x0d");
}

TEST(Text, LastLinesKeepsTheEnd) {
  EXPECT_EQ(last_lines("a\nb\nc\n", 2), "b\nc");
  EXPECT_EQ(last_lines("a\nb", 5), "a\nb");
}

TEST(Text, QuotedWordsPassThroughAShell) {
  const std::string command = shell_join({"printf", "<%s>", "", "a b", "'", "$HOME;`x`", "é\n"});
  EXPECT_EQ(run_command({{"sh", "-c", command}}).output, "<><a b><'><$HOME;`x`><é\n>");
}

TEST(Text, ACommandIsSplitAsAShellSplitsIt) {
  for (const std::string command :
       {R"(wrk  -H "Host: x" --header="A: b" '' a\ b)", R"("a\"b\\c\d" 'e\'"'"é )"}) {
    EXPECT_EQ("<" + join(shell_split(command).value(), "><") + ">",
              run_command({{"sh", "-c", "printf '<%s>' " + command}}).output);
  }
  EXPECT_EQ(shell_split("$HOME *"), (std::vector<std::string>{"$HOME", "*"}));
  EXPECT_EQ(shell_split("it's"), std::nullopt);
}

}  // namespace
}  // namespace cppbench
