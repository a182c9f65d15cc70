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

}  // namespace
}  // namespace cppbench::report
