#include "project/parameters.h"

#include <gmock/gmock.h>

#include "support/error.h"

namespace cppbench::project {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

Benchmark with_parameters(std::vector<Parameter> parameters, std::vector<std::string> arguments) {
  return {.name = "foo",
          .directory = "/project/{n}",
          .invocation = {.arguments = std::move(arguments), .working_directory = "/project/{n}"},
          .parameters = std::move(parameters)};
}

std::string expansion_refusal(const Benchmark& benchmark) {
  try {
    expand_parameters(benchmark);
    return "accepted";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Parameters, EachCombinationIsACase) {
  EXPECT_TRUE(expand_parameters(with_parameters({}, {"{n}"})).empty());
  const auto cases =
      expand_parameters(with_parameters({{"n", {"10", "20"}}, {"t", {"1", "2", "4"}}}, {"{n}", "-j{t}"}));
  std::vector<std::string> names(cases.size());
  for (std::size_t index = 0; index < cases.size(); ++index) names[index] = cases[index].name;
  EXPECT_THAT(names, ElementsAre("n=10,t=1", "n=10,t=2", "n=10,t=4", "n=20,t=1", "n=20,t=2", "n=20,t=4"));
  EXPECT_THAT(cases[4].values, ElementsAre(Pair("n", "20"), Pair("t", "2")));
  EXPECT_THAT(cases[4].benchmark.invocation.arguments, ElementsAre("20", "-j2"));
  EXPECT_TRUE(cases[4].benchmark.parameters.empty());
}

TEST(Parameters, OtherBracesAndTheValuesStayAsTheyAre) {
  const auto cases = expand_parameters(
      with_parameters({{"n", {"{t}"}}, {"t", {""}}}, {R"({"size":{n}})", "{nn}{n}{n}{", "{t}"}));
  EXPECT_THAT(cases[0].benchmark.invocation.arguments, ElementsAre(R"({"size":{t}})", "{nn}{t}{t}{", ""));
}

TEST(Parameters, AValueInAPathMayBeRelativeOrAbsolute) {
  Benchmark benchmark = with_parameters({{"n", {"small.txt", "/data/large.txt"}}}, {});
  benchmark.invocation.input_file = "/project/{n}/{n}";
  benchmark.invocation.data = {"/elsewhere/{n}"};
  benchmark.invocation.environment = {"FILE={n}"};
  benchmark.invocation.setup = {"touch", "{n}"};
  const auto cases = expand_parameters(benchmark);
  const Invocation& first = cases[0].benchmark.invocation;
  EXPECT_EQ(first.input_file, "/project/{n}/small.txt");
  EXPECT_EQ(first.working_directory, "/project/{n}");
  EXPECT_THAT(first.data, ElementsAre("/elsewhere/small.txt"));
  EXPECT_THAT(first.environment, ElementsAre("FILE=small.txt"));
  EXPECT_THAT(first.setup, ElementsAre("touch", "small.txt"));
  EXPECT_EQ(cases[1].benchmark.invocation.input_file, "/data/large.txt");
}

TEST(Parameters, CasesThatCouldNotBeToldApartAreRefused) {
  EXPECT_THAT(expansion_refusal(with_parameters({{"n", {"1", "2"}}}, {"{N}"})), HasSubstr("Write {n} in"));
  EXPECT_THAT(expansion_refusal(with_parameters({{"n", {"1", "1"}}}, {"{n}"})), HasSubstr("\"1\" twice"));
  EXPECT_THAT(expansion_refusal(with_parameters({{"n", {"1"}}, {"n", {"2"}}}, {"{n}"})),
              HasSubstr("two parameters named n"));
  std::vector<Parameter> many(70, {"", {"0", "1"}});
  for (std::size_t index = 0; index < many.size(); ++index) many[index].name = std::to_string(index);
  EXPECT_THAT(expansion_refusal(with_parameters(many, {})), HasSubstr("more than 100,000 cases"));
}

}  // namespace
}  // namespace cppbench::project
