#include "workflow/bisect.h"

#include <algorithm>
#include <cmath>

#include "device/device.h"
#include "device/ssh/kept_connection.h"
#include "project/git.h"
#include "report/bench/phrases.h"
#include "support/console.h"
#include "support/json.h"
#include "support/pattern.h"
#include "support/text.h"
#include "workflow/bench.h"

namespace cppbench::workflow {
namespace {

constexpr int kBisectionFormat = 1;

// A step from zero has no half, and any clear growth tells the two sides of it apart.
constexpr double kLargestStepToHalve = 100;

/// What got worse between the ends of the range.
struct Regression {
  std::string case_name;  // empty for a whole program
  analysis::Metric metric;
  double factor = 1;  // above 1, whichever way the metric improves

  double half_step() const { return std::sqrt(std::min(factor, kLargestStepToHalve)); }
};

double worsening_factor(const analysis::PairedRatio& ratio, const analysis::Metric& metric) {
  return metric.better == analysis::Better::lower ? ratio.ratio : 1 / ratio.ratio;
}

/// The worst of what failed the gate or, if nothing did, of the times that are clearly longer.
std::optional<Regression> worst_regression(const report::Outcome& outcome) {
  std::optional<Regression> worst;
  const bool has_failed_gate = std::ranges::any_of(
      outcome.results(), [](auto* result) { return !result->gate.failed_metrics.empty(); });
  for (const analysis::BenchResult* result : outcome.results()) {
    if (!result->comparison || (has_failed_gate && result->gate.failed_metrics.empty())) continue;
    const std::string name = has_failed_gate ? result->gate.failed_metrics.front() : analysis::kTime;
    const analysis::PairedRatio& ratio = *result->comparison->find(name);
    const analysis::Metric& metric = result->candidate.find(name)->metric;
    const Regression found{outcome.whole ? "" : result->name, metric, worsening_factor(ratio, metric)};
    if (ratio.verdict == analysis::Verdict::slower && (!worst || found.factor > worst->factor)) worst = found;
  }
  return worst;
}

class Bisection {
 public:
  Bisection(const BenchmarkChoice& choice, const std::string& range, const Presentation& presentation)
      : choice_(choice), presentation_(presentation) {
    const std::size_t dots = range.find("..");
    if (dots == std::string::npos || dots == 0 || range.find("...") != std::string::npos)
      fail("bisect takes a range such as v1.2..HEAD, not \"{}\"", range);
    const project::Project project(choice.request());
    const project::Benchmark benchmark = choice.benchmark(project);
    good_ = project::find_revision(project.source(), range.substr(0, dots));
    bad_ =
        project::find_revision(project.source(), dots + 2 == range.size() ? "HEAD" : range.substr(dots + 2));
    if (good_.commit == bad_.commit || fork_from_good(bad_.commit) != good_.commit)
      fail("{} does not come before {}, so there is nothing to bisect", good_.name, bad_.name);
    known_good_ = {good_.commit};
    first_bad_ = bad_.commit;
    if (device::runner_for(benchmark, project.toolchain()) == project::Runner::ssh)
      connection_.emplace(benchmark.ssh);
  }

  bool run() {
    find_regression();
    if (!regression_) {
      return conclude(false, fmt::format("{} is not clearly worse than {}, so no commit can be blamed.",
                                         bad_.name, good_.name));
    }
    for (auto commit = next_commit(); commit; commit = next_commit()) test(*commit);
    return confirm();
  }

 private:
  using Look = std::function<void(Workbench&, Timing&)>;

  /// A Project keeps each revision in its folder for as long as it lives, so each comparison opens its own.
  void compare(const std::string& candidate, const std::string& baseline, const Look& look) {
    project::Project project(choice_.request());
    project::Benchmark benchmark = choice_.benchmark(project);
    benchmark.name += "-bisect";
    if (connection_) benchmark.ssh = connection_->plan();
    project::Gate& gate = benchmark.gate;
    gate.candidate_revision = candidate;
    gate.baseline_revision = baseline;
    gate.compare_target.reset();
    gate.max_allocations = gate.max_median_ns = gate.max_exponent = std::nullopt;
    if (regression_) {
      // Each commit has either the old value or the new, and the runs only have to tell which.
      gate.metrics = {regression_->metric.name};
      const double step = regression_->half_step();
      const double percent =
          100 * (step - 1) / (regression_->metric.better == analysis::Better::higher ? step : 1);
      // Reports show the limit, so it gets no more digits than a user would give it.
      gate.max_regression_percent = gate.max_memory_regression_percent =
          parse_number<double>(fmt::format("{:.3g}", percent)).value_or(percent);
      benchmark.runs.precision_percent = gate.max_regression_percent;
      if (!regression_->case_name.empty())
        benchmark.cases = {benchmark.cases.harness, exact_pattern(regression_->case_name)};
    }
    Workbench workbench(project, benchmark);
    const std::optional<project::Baseline> other = project.baseline(benchmark);
    if (!other->exists) fail("{} has no target {}", other->label, benchmark.target);
    Timing timing(workbench);
    timing.measure(other);
    ++comparisons_;
    look(workbench, timing);
  }

  const analysis::PairedRatio& ratio_in(const report::Outcome& outcome) const {
    for (const analysis::BenchResult* result : outcome.results()) {
      if (result->comparison && (outcome.whole || result->name == regression_->case_name))
        return *result->comparison->find(regression_->metric.name);
    }
    fail("the case {} did not run on both sides", regression_->case_name);
  }

  void note(const std::string& commit, const std::string& verdict, const std::string& detail,
            Json ratio = {}) {
    steps_.push_back({{"commit", commit}, {"verdict", verdict}, {"ratio", std::move(ratio)}});
    presentation_.say(fmt::format("  {:<7}  {}  {}\n", verdict, printable(title_of(commit)),
                                  console::styled(console::Style::dim, printable(detail))));
  }

  void find_regression() {
    compare(bad_.commit, good_.commit, [&](Workbench&, Timing& timing) {
      regression_ = worst_regression(timing.outcome());
      if (!regression_) return timing.require_all_cases();
      const analysis::PairedRatio& ratio = ratio_in(timing.outcome());
      const std::string& name = regression_->case_name;
      presentation_.say(fmt::format("Bisecting the {}{} over {}, each against {}\n",
                                    printable(regression_->metric.title),
                                    name.empty() ? "" : " of " + printable(name),
                                    counted_noun(suspects().size(), "commit"), printable(good_.name)));
      note(bad_.commit, "bad", report::change_phrase(ratio), json_number(ratio.ratio));
    });
  }

  /// A branch that left before the good commit lacks its gains, and is held against where it left.
  std::string fork_from_good(const std::string& commit) const {
    return project::merge_base(good_.repository, good_.commit, commit);
  }

  std::vector<std::string> suspects() const {
    return project::bisection_points(bad_.repository, first_bad_, known_good_);
  }

  std::optional<std::string> next_commit() const {
    for (const std::string& commit : suspects())
      if (commit != first_bad_ && std::ranges::count(skipped_, commit) == 0) return commit;
    return std::nullopt;
  }

  void test(const std::string& commit) try {
    compare(commit, fork_from_good(commit), [&](Workbench&, Timing& timing) {
      const analysis::PairedRatio& ratio = ratio_in(timing.outcome());
      const bool is_bad = worsening_factor(ratio, regression_->metric) > regression_->half_step();
      (is_bad ? first_bad_ : known_good_.emplace_back()) = commit;
      note(commit, is_bad ? "bad" : "good", report::change_phrase(ratio), json_number(ratio.ratio));
    });
  } catch (const Error& error) {
    skipped_.push_back(commit);
    note(commit, "skipped", split(error.what(), '\n').front());
  }

  /// The nearest ancestor that can be measured.
  std::string parent() const {
    std::string commit = first_bad_;
    do {
      commit = project::find_revision(bad_.repository, commit + '^').commit;
    } while (std::ranges::count(skipped_, commit) > 0);
    return commit;
  }

  bool confirm() {
    bool is_confirmed = false;
    compare(first_bad_, parent(), [&](Workbench& workbench, Timing& timing) {
      const analysis::PairedRatio& ratio = ratio_in(timing.outcome());
      is_confirmed = ratio.verdict == analysis::Verdict::slower;
      confirmed_ratio_ = json_number(ratio.ratio);
      presentation_.say("\n");
      report_timing(workbench, timing, {.json = presentation_.json});
    });
    const std::string title = title_of(first_bad_);
    if (!is_confirmed) {
      return conclude(
          false, fmt::format("The search ended at {}, but that is not clearly worse than its parent. The "
                             "regression may have crept in over many commits.",
                             title));
    }
    std::string text = "The first bad commit is " + title;
    for (const std::string& commit : suspects())
      if (commit != first_bad_) text += "\nor, as it could not be measured, " + title_of(commit);
    return conclude(true, text);
  }

  bool conclude(bool is_found, const std::string& text) const {
    presentation_.say('\n' + console::styled(console::Style::bold, printable_lines(text)) + '\n');
    if (!presentation_.json) return is_found;
    const Json json{
        {"format", kBisectionFormat},
        {"first_bad", is_found ? Json(first_bad_) : Json()},
        {"message", text},
        {"suspects", suspects()},
        {"metric", regression_ ? Json(regression_->metric.name) : Json()},
        {"case", regression_ && !regression_->case_name.empty() ? Json(regression_->case_name) : Json()},
        {"ratio_to_parent", confirmed_ratio_},
        {"comparisons", comparisons_},
        {"steps", steps_}};
    console::print(dump_json(json) + '\n');
    return is_found;
  }

  std::string title_of(const std::string& commit) const {
    return project::commit_title(bad_.repository, commit);
  }

  const BenchmarkChoice& choice_;
  const Presentation& presentation_;
  std::optional<device::KeptConnection> connection_;
  project::Revision good_;
  project::Revision bad_;
  std::optional<Regression> regression_;
  std::string first_bad_;  // as far as is known
  std::vector<std::string> known_good_;
  std::vector<std::string> skipped_;
  int comparisons_ = 0;
  Json steps_ = Json::array();
  Json confirmed_ratio_;
};

}  // namespace

bool bisect_range(const BenchmarkChoice& choice, const std::string& range, const Presentation& presentation) {
  return Bisection(choice, range, presentation).run();
}

}  // namespace cppbench::workflow
