#include "report/cases/scaling_plot.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "report/page/html.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

constexpr double kPlotLeft = 66, kPlotRight = 400, kPlotTop = 10, kPlotBottom = 216;

struct PlotPoint {
  double size = 0;
  double time_ns = 0;
};

/// Maps positive values to a stretch of pixels, with some room at both ends.
class LogAxis {
 public:
  LogAxis(double low, double high, double from, double to) : from_(from), to_(to) {
    const double room = std::max(0.05 * std::log10(high / low), 0.1);
    low_ = std::log10(low) - room;
    high_ = std::log10(high) + room;
  }

  double operator()(double value) const {
    return from_ + (to_ - from_) * (std::log10(value) - low_) / (high_ - low_);
  }

  /// Powers of ten, with 2 and 5 times each where the range is narrow.
  std::vector<double> ticks() const {
    std::vector<double> values;
    const int step = static_cast<int>((high_ - low_) / 6) + 1;
    for (int power = static_cast<int>(std::floor(low_)); power <= high_; power += step) {
      for (const double factor : {1, 2, 5}) {
        const double value = factor * std::pow(10, power);
        if ((factor == 1 || high_ - low_ < 2) && std::log10(value) >= low_ && std::log10(value) <= high_)
          values.push_back(value);
      }
    }
    return values;
  }

 private:
  double from_, to_;
  double low_ = 0, high_ = 0;
};

struct PlotAxes {
  LogAxis x, y;

  std::string markup() const {
    std::string markup;
    for (const double time : y.ticks()) {
      markup += fmt::format(
          R"(<path class="grid" d="M{} {:.1f}H{}"/><text x="{}" y="{:.1f}" text-anchor="end">{}</text>)",
          kPlotLeft, y(time), kPlotRight, kPlotLeft - 8, y(time) + 4, format_duration(time));
    }
    for (const double size : x.ticks()) {
      markup += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x(size),
                            kPlotBottom + 17, format_quantity(size));
    }
    return markup + fmt::format(R"(<path class="axis" d="M{} {}H{}"/>)", kPlotLeft, kPlotBottom, kPlotRight);
  }

  std::string curve(const std::vector<PlotPoint>& points, std::string_view side) const {
    std::string line;
    std::string dots;
    for (const auto& [size, time] : points) {
      line += fmt::format("{:.1f},{:.1f} ", x(size), y(time));
      dots += fmt::format(
          R"(<circle class="dots {}" cx="{:.1f}" cy="{:.1f}" r="3.5"><title>{}, {}: {}</title></circle>)",
          side, x(size), y(time), side, format_quantity(size), format_duration(time));
    }
    return fmt::format(R"(<polyline class="line {}" points="{}"/>{})", side, line, dots);
  }
};

std::string scaling_plot(const analysis::CaseScaling& scaling,
                         const std::map<std::string_view, const analysis::BenchResult*>& results) {
  std::vector<PlotPoint> candidate, baseline;
  std::vector<double> sizes, times;
  const auto add = [&](std::vector<PlotPoint>& side, double size, const analysis::SideResult& runs) {
    if (size <= 0 || runs.summary.median_ns <= 0) return;
    side.push_back({sizes.emplace_back(size), times.emplace_back(runs.summary.median_ns)});
  };
  for (std::size_t i = 0; i < scaling.cases.size(); ++i) {
    const auto found = results.find(scaling.cases[i]);
    if (found == results.end()) continue;
    add(candidate, scaling.sizes[i], found->second->candidate);
    if (const auto& comparison = found->second->comparison)
      add(baseline, scaling.sizes[i], comparison->baseline);
  }
  if (candidate.empty()) return "";
  std::sort(sizes.begin(), sizes.end());
  std::sort(times.begin(), times.end());
  const PlotAxes axes{{sizes.front(), sizes.back(), kPlotLeft, kPlotRight},
                      {times.front(), times.back(), kPlotBottom, kPlotTop}};
  const std::string name = escape_html(scaling.name());
  const char* legend =
      baseline.empty()
          ? ""
          : R"(<span class="legend"><span><i class="swatch dot candidate"></i>Candidate</span><span><i class="swatch dot baseline"></i>Baseline</span></span>)";
  return fmt::format(
      R"(<figure class="chart"><figcaption><span>{0}: exponent {1:.2f}</span>{2}</figcaption>)"
      R"(<svg role="img" aria-label="Time against {0}" viewBox="0 0 420 240">{3}{4}{5}</svg></figure>)"
      "\n",
      name, scaling.fit.exponent, legend, axes.markup(), axes.curve(baseline, "baseline"),
      axes.curve(candidate, "candidate"));
}

}  // namespace

std::string scaling_plots(const analysis::Suite& suite) {
  std::map<std::string_view, const analysis::BenchResult*> results;
  for (const analysis::CaseResult& one : suite.cases)
    if (one.result) results[one.name] = &*one.result;
  std::string markup;
  for (const analysis::CaseScaling& scaling : suite.scaling) markup += scaling_plot(scaling, results);
  return markup;
}

}  // namespace cppbench::report
