#include "report/tree_parser.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/error.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

TEST(TreeParser, NumbersNodesDepthFirstWhereverTheirChildrenStand) {
  std::string visited;
  const Json rest = parse_visiting_tree(
      R"({"tree": [{"children": [{"n": "b", "children": []}], "n": "a", "x": {"y": [1]}}, {"n": "c"}],
          "other": {"tree": [1, -2.5, true, null]}})",
      [&](std::uint32_t index, std::uint32_t parent, const Json& node) {
        visited += fmt::format("{} {} {} {};", index, static_cast<std::int32_t>(parent),
                               node.at("n").get<std::string>(), node.value("x", Json()).dump());
      });
  EXPECT_EQ(visited, R"(1 0 b null;0 -1 a {"y":[1]};2 -1 c null;)");
  EXPECT_EQ(rest.dump(), R"({"tree":null,"other":{"tree":[1,-2.5,true,null]}})");
}

TEST(TreeParser, RefusesWhatIsNoTree) {
  for (const char* text : {R"({"tree": 1})", R"({"tree": {}})", R"({"tree": [[]]})",
                           R"({"tree": [{"children": [2]}]})", R"({"tree": [{})"})
    EXPECT_THROW(parse_visiting_tree(text, [](auto&&...) {}), Error) << text;
}

}  // namespace
}  // namespace cppbench::report
