#include "report/page/index.h"

#include <algorithm>

#include "analysis/profile_views.h"
#include "report/bench/phrases.h"
#include "report/cases/cases_text.h"
#include "report/fit_name.h"
#include "report/page/bundle.h"
#include "report/page/html.h"
#include "support/installation.h"
#include "support/text.h"
#include "support/timestamps.h"

namespace cppbench::report {
namespace {

std::string standing_markup(const Outcome& outcome) {
  const Standing& standing = outcome.standing;
  const auto explained = [](const Validity& validity, const char* what, const std::string& time) {
    return join(texts_of(notices_about(validity, what, time)), "\n");
  };
  std::string badges;
  if (standing.timing.failure || standing.timing.outdated) {
    badges += badge_markup(standing.timing.failure ? "could not run" : "out of date",
                           standing.timing.failure ? "bad" : "warn",
                           explained(standing.timing, "timing", outcome.time()));
  }
  if (standing.profile.failure)
    badges += badge_markup("profile failed", "bad",
                           explained({.failure = standing.profile.failure}, "profile", ""));
  return badges;
}

std::string whole_markup(const analysis::BenchResult& bench) {
  const analysis::RunSummary& summary = bench.candidate.summary;
  std::string badges;
  if (const auto& budget = bench.gate.max_median_ns; budget && summary.median_ns > *budget)
    badges += badge_markup("over budget", "bad", "The budget is " + format_duration(*budget));
  if (const auto& comparison = bench.comparison) {
    const std::string verdict = verdict_phrase(comparison->time());
    badges +=
        badge_markup(fmt::format("{} {}", verdict, ratio_phrase(comparison->time().ratio)),
                     tone_of(comparison->time().verdict),
                     fmt::format("{} against {}", change_phrase(comparison->time()), comparison->label));
  }
  if (!summary.stable) badges += badge_markup("not stable", "warn", summary.unstable_reason.value_or(""));
  if (const auto warnings = bench_warnings(bench); !warnings.empty())
    badges +=
        badge_markup(warnings.size() > 1 ? "warnings" : "warning", "warn", join(texts_of(warnings), "\n"));
  return badges.empty() ? badge_markup("stable", "") : badges;
}

std::string outcome_markup(const IndexEntry& entry) {
  const Outcome& outcome = entry.outcome;
  std::string badges = entry.problem.empty() ? "" : badge_markup("unreadable", "bad", entry.problem);
  badges += standing_markup(outcome);
  if (outcome.has_timing()) {
    const analysis::GateResult& gate = outcome.gate();
    const std::string findings = join(texts_of(gate.findings), " ");
    if (outcome.gate_failed()) {
      badges += badge_markup("gate failed", "bad", findings);
    } else if (gate.undecided) {
      badges += badge_markup("gate undecided", "warn", findings);
    }
  }
  if (!outcome.is_current()) return badges;
  if (outcome.whole) return badges + whole_markup(*outcome.whole);
  const std::string changes = changes_phrase(*outcome.suite);
  return changes.empty() ? badges : badges + badge_markup(changes, "", suite_phrase(*outcome.suite));
}

std::string hottest_markup(const IndexEntry& entry) {
  if (!entry.hottest) return "";
  if (entry.outcome.standing.profile.outdated) return R"(<span class="muted">out of date</span>)";
  return fmt::format(R"(<span class="muted">{:.0f}%</span> <span title="{}">{}</span>)",
                     100 * entry.hottest->share, escape_html(entry.hottest->name),
                     escape_html(fit_name(entry.hottest->name, 64)));
}

std::string median_cell(const Outcome& outcome) {
  if (!outcome.is_current()) return outcome.has_timing() ? "–" : "not timed";
  return outcome.whole ? median_phrase(outcome.whole->candidate.summary)
                       : counted_noun(outcome.suite->cases.size(), "case");
}

std::string sparkline_markup(const std::vector<double>& medians) {
  if (medians.size() < 2) return "";
  const auto [low, high] = std::minmax_element(medians.begin(), medians.end());
  // At least a fifth of the value fills the height, so that noise looks flat.
  const double range = std::max({*high - *low, *high / 5, 1.0});
  std::string points;
  for (std::size_t i = 0; i < medians.size(); ++i) {
    points += fmt::format("{:.1f},{:.1f} ",
                          1 + 90.0 * static_cast<double>(i) / static_cast<double>(medians.size() - 1),
                          12 - 20 * (medians[i] - (*low + *high) / 2) / range);
  }
  return fmt::format(
      R"(<svg class="trend" width="92" height="24" role="img"><title>{} results, {} to {}</title><polyline points="{}"/></svg>)",
      medians.size(), format_duration(*low), format_duration(*high), points);
}

std::string index_row_markup(const IndexEntry& entry) {
  const Outcome& outcome = entry.outcome;
  const auto& failure = outcome.standing.timing.failure;
  const std::optional<double> memory = outcome.whole && outcome.is_current()
                                           ? outcome.whole->candidate.typical(analysis::kPeakMemory)
                                           : std::nullopt;
  return fmt::format(R"(<tr><td class="words"><a href="{}">{}</a></td><td class="num">{}</td>)"
                     R"(<td class="words">{}</td><td>{}</td><td class="num">{}</td><td class="words">{}</td>)"
                     R"(<td class="num muted">{}</td></tr>)"
                     "\n",
                     entry.link, escape_html(outcome.name), median_cell(outcome), outcome_markup(entry),
                     sparkline_markup(entry.trend), memory ? format_bytes(*memory) : "",
                     hottest_markup(entry),
                     escape_html(readable_timestamp(failure ? failure->time : outcome.time())));
}

std::string index_tally(const std::vector<IndexEntry>& entries) {
  if (entries.empty()) return "There are no reports yet. Build the target cppbench_all.";
  std::string tally = counted_noun(entries.size(), "report");
  const auto add = [&](const char* words, bool (*test)(const Outcome&)) {
    const auto count =
        std::count_if(entries.begin(), entries.end(), [&](auto& entry) { return test(entry.outcome); });
    if (count > 0) tally += fmt::format(", {} {}", count, words);
  };
  add("with a failed gate", [](const Outcome& outcome) { return outcome.gate_failed(); });
  add("that could not run", [](const Outcome& outcome) {
    return outcome.standing.timing.failure || outcome.standing.profile.failure;
  });
  add("out of date", [](const Outcome& outcome) {
    return outcome.standing.timing.outdated && !outcome.standing.timing.failure;
  });
  return tally;
}

}  // namespace

std::optional<HottestFunction> hottest_function(const analysis::Profile& profile) {
  const std::vector<analysis::FunctionProfile> functions = analysis::fold_internals(profile).functions;
  const auto hottest = std::max_element(functions.begin(), functions.end(), [](auto& a, auto& b) {
    return a.figures.self.weight < b.figures.self.weight;
  });
  if (hottest == functions.end() || profile.total <= 0) return std::nullopt;
  return HottestFunction{hottest->function.name, hottest->figures.self.weight / profile.total};
}

std::string index_page(std::vector<IndexEntry> entries) {
  std::sort(entries.begin(), entries.end(), [](const IndexEntry& a, const IndexEntry& b) {
    return a.outcome.failed() != b.outcome.failed() ? a.outcome.failed() : a.outcome.name < b.outcome.name;
  });
  std::string rows;
  for (const IndexEntry& entry : entries) rows += index_row_markup(entry);
  const fs::path templates = installation::resource("templates/report");
  return fill_template(
      read_file(templates / "index.html"),
      {{"styles", bundle_styles(templates / "index.css")}, {"tally", index_tally(entries)}, {"rows", rows}});
}

}  // namespace cppbench::report
