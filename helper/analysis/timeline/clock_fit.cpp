#include "analysis/timeline/clock_fit.h"

#include <algorithm>
#include <cmath>

namespace cppbench::analysis::timeline {
namespace {

constexpr double kStretchedWindow = 5;  // times the median
/// Anchors must span this many windows to say more about drift than about their own scatter.
constexpr double kWindowsToTellDrift = 1000;

double signed_difference(std::uint64_t later, std::uint64_t earlier) {
  return static_cast<double>(static_cast<std::int64_t>(later - earlier));
}

}  // namespace

ClockFit::ClockFit(std::vector<Anchor> anchors) {
  std::sort(anchors.begin(), anchors.end(),
            [](const Anchor& left, const Anchor& right) { return left.window_ns < right.window_ns; });
  const double usual_window_ns = anchors[(anchors.size() - 1) / 2].window_ns;
  std::erase_if(anchors,
                [&](const Anchor& anchor) { return anchor.window_ns > kStretchedWindow * usual_window_ns; });
  origin_ = anchors.front();
  const auto theirs = [&](const Anchor& anchor) {
    return signed_difference(anchor.theirs_ns, origin_.theirs_ns);
  };
  const auto ours = [&](const Anchor& anchor) {
    return signed_difference(anchor.ours_ns, origin_.ours_ns) + anchor.window_ns / 2;
  };

  double their_mean = 0, our_mean = 0, earliest = 0, latest = 0;
  for (const Anchor& anchor : anchors) {
    their_mean += theirs(anchor) / static_cast<double>(anchors.size());
    our_mean += ours(anchor) / static_cast<double>(anchors.size());
    earliest = std::min(earliest, theirs(anchor));
    latest = std::max(latest, theirs(anchor));
  }
  if (latest - earliest > kWindowsToTellDrift * usual_window_ns) {
    double covariance = 0, variance = 0;
    for (const Anchor& anchor : anchors) {
      covariance += (theirs(anchor) - their_mean) * (ours(anchor) - our_mean);
      variance += (theirs(anchor) - their_mean) * (theirs(anchor) - their_mean);
    }
    rate_ = covariance / variance;
    alignment_.drift_ppm = (1 / rate_ - 1) * 1e6;
  }
  intercept_ns_ = our_mean - rate_ * their_mean;

  alignment_.anchors = anchors.size();
  alignment_.offset_ns = signed_difference(origin_.theirs_ns, origin_.ours_ns) - intercept_ns_;
  for (const Anchor& anchor : anchors) {
    // The mark may lie anywhere in its window, so even a line through all the middles has an error.
    const double error = std::abs(predict(anchor.theirs_ns) - ours(anchor)) + anchor.window_ns / 2;
    alignment_.largest_error_ns = std::max(alignment_.largest_error_ns, error);
  }
}

double ClockFit::predict(std::uint64_t theirs_ns) const {
  return intercept_ns_ + rate_ * signed_difference(theirs_ns, origin_.theirs_ns);
}

std::uint64_t ClockFit::to_ours(std::uint64_t theirs_ns) const {
  const double since_origin = std::max(predict(theirs_ns), -static_cast<double>(origin_.ours_ns));
  return origin_.ours_ns + static_cast<std::uint64_t>(std::llround(since_origin));
}

}  // namespace cppbench::analysis::timeline
