#include "support/secrets.h"

#include <gmock/gmock.h>

#include "support/error.h"

namespace cppbench {
namespace {

TEST(Secrets, HidesWhatLooksLikeACredential) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cc -DAPI_TOKEN=madeup -O2", "cc -DAPI_TOKEN=*** -O2"},
      {"-DKEY=madeup", "-DKEY=***"},
      {R"(-DDB_PASSWORD=\"made up\" -g)", "-DDB_PASSWORD=*** -g"},
      {"-DapiKey='made up' x", "-DapiKey=*** x"},
      {"PGPASSWORD=madeup psql", "PGPASSWORD=*** psql"},
      {"-DSECRET:STRING=madeup", "-DSECRET:STRING=***"},
      {"tool --password madeup --fast", "tool --password *** --fast"},
      {"Authorization: Bearer made.up", "Authorization: Bearer ***"},
      {"clone 'mock://me:made@up@dep.invalid/a.git'", "clone 'mock://me:***@dep.invalid/a.git'"},
      {"mock://madeupmadeupmadeupmadeup@dep.invalid", "mock://***@dep.invalid"},
      {"got ghp_madeupmadeupmadeupmadeup.", "got ***."}};
  for (const auto& [text, clean] : cases) EXPECT_EQ(without_secrets(text), clean);
}

TEST(Secrets, KeepsWhatSaysWhatWasMeasured) {
  for (const char* text :
       {"-DKEY_SIZE=4096 -DMAX_TOKENS=100000 -DTOKENIZER=fast -DUSE_AUTH=1 -DMONKEY=banana",
        "ssh://git@dep.invalid:22/a.git", "if (token==other)", "the token is missing", "KEY="})
    EXPECT_EQ(without_secrets(text), text);
}

TEST(Secrets, HidesAKnownValueWhereverItStands) {
  learn_variable("DEPLOY_TOKEN", "made-up-4711");
  learn_variable("COLOUR", "turquoise");
  EXPECT_STREQ(Error("-DX=made-up-4711 -DY=turquoise").what(), "-DX=*** -DY=turquoise");
}

TEST(Secrets, HidesWholeWordsOfACommand) {
  EXPECT_THAT(
      without_secrets(std::vector<std::string>{"--token", "a b", "--secret=c d", "--auth", "-v", "in.txt"}),
      testing::ElementsAre("--token", "***", "--secret=***", "--auth", "-v", "in.txt"));
}

}  // namespace
}  // namespace cppbench
