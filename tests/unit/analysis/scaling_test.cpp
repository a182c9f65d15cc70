#include "analysis/bench/scaling.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

namespace cppbench::analysis {
namespace {

class ScalingTest : public testing::Test {
 protected:
  /// Runs scatter by `noise`, one in twenty takes three times as long, and each size has 2% of luck.
  Scaling fit(const std::vector<double>& sizes, const std::function<double(double)>& cost, int runs = 20,
              double noise = 0.05) {
    std::normal_distribution<double> normal;
    std::vector<SizedRuns> measured;
    for (const double size : sizes) {
      const double typical = cost(size) * std::exp(0.02 * normal(random_));
      measured.push_back({size});
      for (int run = 0; run < runs; ++run)
        measured.back().values.push_back(typical * std::exp(noise * normal(random_)) *
                                         (random_() % 20 ? 1 : 3));
    }
    return fit_scaling(measured).value();
  }

  /// How many of a hundred measurements have the property.
  static int percent(const std::function<bool()>& property) {
    int count = 0;
    for (int trial = 0; trial < 100; ++trial) count += property() ? 1 : 0;
    return count;
  }

  const std::vector<std::vector<double>> kSizes{
      {1, 2, 4}, {1, 2, 4, 8}, {1, 10, 100}, {1, 2, 3, 4, 5, 6, 7, 8}, {0.125, 0.25, 0.5, 1, 2, 4, 8, 16}};

 private:
  std::mt19937 random_{1};
};

TEST_F(ScalingTest, AQuadraticFailsAlsoBehindOtherCosts) {
  for (const std::vector<double>& sizes : kSizes) {
    EXPECT_GE(percent([&] { return fit(sizes, [](double n) { return 1 + n * n; }).exceeds(1.5); }), 95);
  }
  EXPECT_GE(percent([&] { return fit({1, 2}, [](double n) { return n * n; }).exceeds(1.5); }), 95);
  EXPECT_GE(percent([&] { return fit({1, 2, 4, 8}, [](double n) { return 10 + n * n; }).exceeds(1.5); }), 95);
  EXPECT_TRUE(fit({1e2, 1e3, 1e4, 1e5}, [](double n) { return n + n * n / 2000; }).exceeds(1.5));
}

TEST_F(ScalingTest, NLogNPassesWhateverTheFixedCost) {
  for (const std::vector<double>& sizes : kSizes) {
    for (const double fixed : {0, 50, 1000}) {
      const auto cost = [&](double n) { return fixed + n * std::log2(1000 * n); };
      EXPECT_LE(percent([&] { return fit(sizes, cost, 5).exceeds(1.5); }), 2) << sizes.size() << ' ' << fixed;
    }
  }
}

TEST_F(ScalingTest, TheIntervalHoldsTheTruth) {
  for (const double exponent : {1, 2, 3}) {
    for (const auto& [runs, noise] : {std::pair{5, 0.05}, {20, 0.2}}) {
      const int held = percent([&, runs = runs, noise = noise] {
        const Scaling scaling = fit(
            {1, 2, 4, 8}, [&](double n) { return 2 + std::pow(n, exponent); }, runs, noise);
        return scaling.ci_low <= exponent && exponent <= scaling.ci_high;
      });
      EXPECT_GE(held, 92) << exponent << ' ' << runs;
    }
  }
}

TEST_F(ScalingTest, OutgrowingACacheIsNoQuadratic) {
  EXPECT_FALSE(fit({1, 2, 4, 8}, [](double n) { return n < 8 ? n : 2.5 * n; }).exceeds(1.5));
  EXPECT_FALSE(fit({1, 2, 4, 8}, [](double n) { return n < 8 ? 20 : 45; }).exceeds(1.5));
}

TEST_F(ScalingTest, ACostMayStayOrFall) {
  EXPECT_NEAR(fit({1, 10, 100}, [](double) { return 7; }).exponent, 0, 0.05);
  EXPECT_NEAR(fit({1, 2, 4, 8}, [](double n) { return 1 / n; }).exponent, -1, 0.1);
}

TEST_F(ScalingTest, ItTakesTwoSizesThatHaveALogarithm) {
  EXPECT_FALSE(fit_scaling({{0, {1}}, {-1, {1}}, {1, {1}}, {1, {2}}, {2, {0}}, {3, {}}}));
  EXPECT_NEAR(fit_scaling({{10, {300}}, {1, {3}}}).value().exponent, 2, 1e-9);
}

}  // namespace
}  // namespace cppbench::analysis
