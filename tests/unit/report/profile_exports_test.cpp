#include <gmock/gmock.h>

#include <numeric>

#include "report/exports/callgrind.h"
#include "report/exports/folded.h"
#include "report/exports/profile_stacks.h"
#include "support/error.h"

namespace cppbench::report {
namespace {

/// Each function calls the next, and each has the same self weight.
analysis::Profile chain_of_calls(const std::vector<symbols::Function>& functions, double self) {
  analysis::Profile profile;
  profile.quality.samples = functions.size();
  for (std::uint32_t index = 0; index < functions.size(); ++index) {
    profile.functions.push_back({.function = functions[index]});
    profile.tree.push_back({.parent = index == 0 ? analysis::TreeNode::kRoot : index - 1,
                            .function = index,
                            .figures = {.self = {.samples = 1, .weight = self}}});
  }
  return profile;
}

TEST(ProfileExports, NamesakesStayApart) {
  const auto profile = chain_of_calls({{.name = "f()", .file = "/a/x.c", .line = 1},
                                       {.name = "f()", .file = "/b/x.c", .line = 1},
                                       {.name = "f()", .module = "lib.so"},
                                       {.name = "g()", .file = "/a/x.c", .line = 9}},
                                      1);
  EXPECT_THAT(distinct_function_names(profile),
              testing::ElementsAre("f() [x.c:1]", "f() [x.c:1] #2", "f() [lib.so]", "g()"));
}

TEST(ProfileExports, RoundingKeepsTheSum) {
  const auto weights =
      whole_node_weights(chain_of_calls(std::vector<symbols::Function>(10), 0.3), &analysis::Cost::weight);
  EXPECT_EQ(std::accumulate(weights.begin(), weights.end(), std::uint64_t{0}), 3U);
}

TEST(ProfileExports, ANameCannotBreakAFoldedLine) {
  EXPECT_EQ(to_folded(chain_of_calls({{.name = "main"}, {.name = "a;b\nc 7"}}, 5)),
            "main 5\nmain;a:b\\x0ac 7 5\n");
}

TEST(ProfileExports, CallgrindCountsRecursionOnceAndNeverWritesNoCalls) {
  auto profile = chain_of_calls({{.name = "main"}, {.name = "(1) walk"}}, 5);
  profile.edges = {{.caller = 0, .callee = 1},
                   {.caller = 1, .callee = 1, .calls = 40, .total = {.weight = 5}}};
  const std::string text = to_callgrind(profile);
  EXPECT_THAT(text, testing::HasSubstr("cfn=(2) (1) walk\ncalls=1 0\n0 5\n"));
  EXPECT_THAT(text, testing::HasSubstr("cfn=(2)\ncalls=40 0\n0 0\n"));
}

TEST(ProfileExports, AProfileWithoutSamplesIsRefused) { EXPECT_THROW(to_folded({}), Error); }

}  // namespace
}  // namespace cppbench::report
