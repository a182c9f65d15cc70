#include "analysis/varying_work.h"

#include <cmath>

#include "support/text.h"
#include "support/warnings/cases.h"

namespace cppbench::analysis {
namespace {

// The time of a lighter function is too rough for its calls to make it any worse.
constexpr double kLeastShareThatMatters = 0.01;

// Threads and addresses let the calls of the same work vary a little.
constexpr double kUsualVariation = 0.02;

constexpr double kHookNs = 5;

/// A program that works until its CPU time is up makes much the same calls in two counted runs, and far more
/// in a plain one. It gives itself away by taking no longer with hooks, which should have cost it time.
bool hooks_cost_nothing(const Profile& profile, double slowdown) {
  double calls = 0;
  for (const FunctionProfile& function : profile.functions) calls += function.figures.calls.value_or(0);
  return std::abs(slowdown - 1) < 0.1 && calls * kHookNs > 0.1 * profile.total;
}

}  // namespace

std::optional<Warning> find_varying_work(const Profile& profile, const CountedCalls& recount,
                                         double iterations, double slowdown) {
  const double allowed = profile.event_is_time && hooks_cost_nothing(profile, slowdown) ? 0 : kUsualVariation;
  for (const FunctionProfile& function : profile.functions) {
    if (!function.figures.calls || function.figures.total.samples == 0) continue;
    if (function.figures.total.weight < kLeastShareThatMatters * profile.total) continue;
    const auto found = recount.calls().find(function.id);
    const double first = *function.figures.calls;
    const double second =
        found != recount.calls().end() ? static_cast<double>(found->second) / iterations : 0;
    if (std::abs(first - second) > allowed * std::max(first, second))
      return warnings::kVaryingWork(function.function.name, format_quantity(first), format_quantity(second));
  }
  return std::nullopt;
}

std::optional<Warning> find_work_to_deadline(const Profile& profile, double slowdown) {
  if (profile.total <= 0 || !profile.event_is_time || !hooks_cost_nothing(profile, slowdown))
    return std::nullopt;
  return warnings::kWorksToDeadline();
}

}  // namespace cppbench::analysis
