#include "report/fit_name.h"

#include <gtest/gtest.h>

namespace cppbench::report {
namespace {

TEST(FitName, DropsTheDeepestArgumentsFirst) {
  const std::string name = "ns::table<std::pair<long, std::vector<double>>>::find(const key&) const";
  EXPECT_EQ(fit_name(name, 80), name);
  EXPECT_EQ(fit_name(name, 55), "ns::table<std::pair<…>>::find(const key&) const");
  EXPECT_EQ(fit_name(name, 30), "ns::table<…>::find(…) const");
}

TEST(FitName, DropsOuterScopesBeforeTheFunctionsOwnName) {
  const std::string name = "lib::internal::table<long>::find(int) const";
  EXPECT_EQ(fit_name(name, 28), "…::table<…>::find(…) const");
  EXPECT_EQ(fit_name(name, 20), "…::find(…) const");
  EXPECT_EQ(fit_name(name, 8), "…::find…");
  EXPECT_EQ(fit_name("box::operator std::string()", 16), "…::operator std…");
}

TEST(FitName, OperatorsAreNoBrackets) {
  EXPECT_EQ(fit_name("log::operator<<(const very_long_type_name&)", 24), "log::operator<<(…)");
  EXPECT_EQ(fit_name("box<some_long_type_name>::operator->()", 24), "box<…>::operator->()");
}

TEST(FitName, InstancesThatWouldLookAlikeAreToldApart) {
  const std::vector<std::string> table{"match<grammar::rules::json::number>(input&)",
                                       "match<grammar::rules::json::string>(input&)",
                                       "parse<grammar::rules::json::text>(input&)"};
  EXPECT_EQ(fit_name_among(table[0], table, 30), "match<…>(…) [number]");
  EXPECT_EQ(fit_name_among(table[1], table, 30), "match<…>(…) [string]");
  EXPECT_EQ(fit_name_among(table[2], table, 30), "parse<…>(…)");
}

}  // namespace
}  // namespace cppbench::report
