#include <algorithm>

#include "analysis/profile_views.h"
#include "report/bench/bench_json.h"
#include "report/bench/phrases.h"
#include "report/fit_name.h"
#include "report/page.h"
#include "report/page/bundle.h"
#include "report/page/html.h"
#include "report/profile_json.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

struct IndexEntry {
  std::string name;
  std::optional<analysis::BenchResult> bench;
  std::vector<double> trend;
  std::string hottest;  // markup
  std::string problem;

  bool gate_failed() const { return bench && bench->gate.status == analysis::GateStatus::failed; }
};

/// The latest medians that were measured as the last one was.
std::vector<double> comparable_medians(const Json& entries) {
  constexpr std::size_t kMost = 30;
  std::vector<double> medians;
  for (const Json& entry : entries) {
    const auto same = [&](const char* key) { return entry.at(key) == entries.back().at(key); };
    if (same("cpu") && same("runner") && same("compiler") && same("configuration") && same("invocation_id"))
      medians.push_back(entry.at("median_ns"));
  }
  if (medians.size() > kMost) medians.erase(medians.begin(), medians.end() - kMost);
  return medians;
}

std::string hottest_function_markup(const analysis::Profile& profile) {
  const std::vector<analysis::FunctionProfile> functions = analysis::fold_internals(profile).functions;
  const auto hottest = std::max_element(functions.begin(), functions.end(), [](auto& a, auto& b) {
    return a.figures.self.weight < b.figures.self.weight;
  });
  if (hottest == functions.end() || profile.total <= 0) return "";
  return fmt::format(R"(<span class="muted">{:.0f}%</span> <span title="{}">{}</span>)",
                     100 * hottest->figures.self.weight / profile.total, escape_html(hottest->function.name),
                     escape_html(fit_name(hottest->function.name, 38)));
}

IndexEntry read_index_entry(const fs::path& folder) {
  IndexEntry entry{.name = folder.filename().string()};
  try {
    if (fs::exists(folder / "bench.json")) entry.bench = read_bench_json(folder / "bench.json");
    if (fs::exists(folder / "history.json"))
      entry.trend = comparable_medians(read_stored_json(folder / "history.json", 1).at("entries"));
    if (fs::exists(folder / "profile.json")) entry.hottest = hottest_function_markup(read_profile(folder));
  } catch (const std::exception& error) {
    entry.problem = error.what();
  }
  return entry;
}

std::string badge_markup(std::string_view text, std::string_view tone, std::string_view explanation = "") {
  return fmt::format(R"(<span class="badge {}" title="{}">{}</span>)", tone, escape_html(explanation),
                     escape_html(text));
}

std::string outcome_markup(const IndexEntry& entry) {
  std::string badges = entry.problem.empty() ? "" : badge_markup("unreadable", "bad", entry.problem);
  if (!entry.bench) return badges;
  const analysis::BenchResult& bench = *entry.bench;
  if (entry.gate_failed())
    badges += badge_markup("gate failed", "bad", join(texts_of(bench.gate.findings), " "));
  if (const auto& comparison = bench.comparison) {
    const std::string_view verdict = verdict_name(comparison->time.verdict);
    const std::string_view tone = verdict == "slower"   ? "bad"
                                  : verdict == "faster" ? "good"
                                  : verdict == "same"   ? ""
                                                        : "warn";
    badges += badge_markup(fmt::format("{} {:+.1f}%", verdict, 100 * (comparison->time.ratio - 1)), tone,
                           fmt::format("{} against {}", change_phrase(comparison->time), comparison->label));
  }
  const analysis::RunSummary& summary = bench.candidate.summary;
  if (!summary.stable) badges += badge_markup("not stable", "warn", summary.unstable_reason.value_or(""));
  if (const auto warnings = bench_warnings(bench); !warnings.empty())
    badges +=
        badge_markup(warnings.size() > 1 ? "warnings" : "warning", "warn", join(texts_of(warnings), "\n"));
  return badges.empty() ? badge_markup("stable", "") : badges;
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
  const auto& bench = entry.bench;
  const std::string time =
      bench ? fmt::format("{:.10} {:.5} UTC", bench->time, split(bench->time + "T", 'T')[1]) : "";
  return fmt::format(
      R"(<tr><td><a href="{}/report.html">{}</a></td><td class="num">{}</td><td class="wrap">{}</td>)"
      R"(<td class="minor">{}</td><td class="num extra">{}</td><td class="extra">{}</td>)"
      R"(<td class="num extra muted">{}</td></tr>)"
      "\n",
      escape_url_segment(entry.name), escape_html(entry.name),
      bench ? median_phrase(bench->candidate.summary) : "not timed", outcome_markup(entry),
      sparkline_markup(entry.trend),
      bench ? format_bytes(static_cast<double>(bench->candidate.summary.max_rss_bytes)) : "", entry.hottest,
      escape_html(time));
}

std::string index_tally(const std::vector<IndexEntry>& entries) {
  if (entries.empty()) return "There are no reports yet. Build the target cppbench_all.";
  const auto failed =
      std::count_if(entries.begin(), entries.end(), [](auto& entry) { return entry.gate_failed(); });
  return fmt::format("{} {}{}", entries.size(), entries.size() == 1 ? "report" : "reports",
                     failed > 0 ? fmt::format(", {} with a failed gate", failed) : "");
}

}  // namespace

fs::path write_index_page(const fs::path& reports) {
  fs::create_directories(reports);
  std::vector<IndexEntry> entries;
  for (const auto& folder : fs::directory_iterator(reports)) {
    if (fs::exists(folder.path() / "report.html")) entries.push_back(read_index_entry(folder.path()));
  }
  std::sort(entries.begin(), entries.end(), [](const IndexEntry& a, const IndexEntry& b) {
    return a.gate_failed() != b.gate_failed() ? a.gate_failed() : a.name < b.name;
  });
  std::string rows;
  for (const IndexEntry& entry : entries) rows += index_row_markup(entry);

  const fs::path templates = installation::resource("templates/report");
  fs::path page = reports / "index.html";
  write_file(page, fill_template(read_file(templates / "index.html"),
                                 {{"styles", bundle_styles(templates / "index.css")},
                                  {"tally", index_tally(entries)},
                                  {"rows", rows}}));
  return page;
}

}  // namespace cppbench::report
