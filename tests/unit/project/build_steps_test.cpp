#include <gtest/gtest.h>

#include "project/copy/relocation.h"
#include "project/steps/after_link.h"
#include "project/steps/compile_command.h"
#include "project/steps/flag_filter.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

std::string filtered(std::string_view command) { return join(filtered_flags(split(command, ' ')), " "); }

TEST(FlagFilter, NoWayOfAskingTheLinkerToStripGetsThrough) {
  EXPECT_EQ(filtered("cc -s -Wl,--gc-sections,-s,--as-needed a.o"), "cc -Wl,--gc-sections,--as-needed a.o");
  EXPECT_EQ(filtered("cc -Wl,-S,--strip-debug -Wl,-strip-all,-O1 -Xlinker -s -Xlinker -O1"),
            "cc -Wl,-O1 -Xlinker -O1");
  EXPECT_EQ(filtered("cc -Wl,--icf=all -Wl,--icf,safe -Xlinker --icf -Xlinker all"),
            "cc -Wl,--icf=none -Wl,--icf,none -Xlinker --icf -Xlinker none");
}

TEST(FlagFilter, InstrumentationGoesAndHardeningStays) {
  EXPECT_EQ(
      filtered("cc -fsanitize=address -fsanitize=cfi --coverage -static-libasan -static-libgcc -x c -S"),
      "cc -fsanitize=cfi -static-libgcc -x c -S");
  EXPECT_EQ(filtered("cc -ffile-prefix-map=/a=. -fdebug-prefix-map=/a=. -g0"), "cc -fmacro-prefix-map=/a=.");
}

TEST(Dependencies, AreReadAsMakeWouldReadThem) {
  EXPECT_EQ(parse_dependencies("a\\ b.o: a\\ b.c \\\n /x/$$y.h c\\#.h\nc\\#.h:\n"),
            (std::vector<std::string>{"a b.c", "/x/$y.h", "c#.h"}));
}

TEST(AfterLink, TheShellGetsWhatCMakeWouldHaveGivenIt) {
  const std::vector<std::string> words{"/my tool", "a b", "*.so", "$$HOME", "cppbench-operator:>", "out"};
  EXPECT_EQ(shell_text({.verbatim = true, .words = words}), "'/my tool' 'a b' '*.so' '$$HOME' > out");
  EXPECT_EQ(shell_text({.verbatim = false, .words = words}), "'/my tool' a\\ b *.so $HOME > out");
}

TEST(Relocation, MovesWholePathsOnly) {
  Relocation relocation("/m");
  relocation.move_folder("/my repo");
  relocation.keep("/my repo/build");
  relocation.move_exactly("/opt/plugins");
  for (const char* before : {"", "-I", "-isystem", "A=", "x /usr:", "\"", "-Wl,-rpath,"})
    EXPECT_EQ(relocation.everywhere(before + std::string("/my repo/a")),
              before + std::string("/m/my repo/a"));
  EXPECT_EQ(relocation.everywhere("/opt/plugins/;/my repo"), "/m/opt/plugins/;/m/my repo");
  for (const char* text : {"/my repo2", "/x/my repo", "${top}/my repo", "../my repo", "/my repo/build/a",
                           "/opt/plugins/log", "/m/my repo", "file:///my repo"})
    EXPECT_EQ(relocation.everywhere(text), text);
}

}  // namespace
}  // namespace cppbench::project
