#include "device/ssh/ssh.h"

#include <gmock/gmock.h>

#include "device/ssh/ssh_connection.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Ssh, CTestChoosesAmongTheDestinationsAndOtherwiseTheFirstServes) {
  const std::vector<std::string> two{"me@Board-1", "me@board-10"};
  EXPECT_EQ(choose_destination(two, {}), "me@Board-1");
  EXPECT_EQ(choose_destination(two, "id:me_board_10,slots:1"), "me@board-10");
  EXPECT_EQ(choose_destination({}, "id:lab,slots:1"), "lab");
  EXPECT_THAT([&] { choose_destination(two, "id:other,slots:1"); },
              ThrowsMessage<Error>(HasSubstr("not in CPPBENCH_SSH")));
  EXPECT_THAT([] { choose_destination({}, {}); }, ThrowsMessage<Error>(HasSubstr("Set CPPBENCH_SSH")));
}

TEST(Ssh, EveryByteOfAScriptPassesTheLoginShell) {
  std::string bytes = "%s\\n1";
  for (int byte = 1; byte < 256; ++byte) bytes += {static_cast<char>(byte), '7'};
  const std::string line = for_any_login_shell("printf %s " + shell_quote(bytes));
  EXPECT_EQ(line.find_first_of("!\n"), std::string::npos);
  EXPECT_EQ(run_command({.arguments = {"sh", "-c", line}}).output, bytes);
}

TEST(Ssh, AProcessorIsForeignOnlyToAnotherKnownFamily) {
  EXPECT_TRUE(is_foreign_processor("x86_64", "aarch64"));
  EXPECT_TRUE(is_foreign_processor("riscv64", "i686"));
  EXPECT_FALSE(is_foreign_processor("aarch64", "armv7-a"));
  EXPECT_FALSE(is_foreign_processor("x86_64", "i686"));
  EXPECT_FALSE(is_foreign_processor("armv7l", "cortexa9"));
}

}  // namespace
}  // namespace cppbench::device
