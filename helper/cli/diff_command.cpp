#include <memory>

#include "cli/commands.h"
#include "report/bench/diff_report.h"
#include "report/bench/phrases.h"
#include "report/profile_text.h"
#include "store/report_folder.h"
#include "support/console.h"
#include "support/error.h"
#include "support/text.h"
#include "support/timestamps.h"
#include "support/warnings/results.h"

namespace cppbench::cli {
namespace {

struct DiffOptions {
  std::string before;
  std::string after;
  bool json = false;
  std::string page;
};

std::string stored_timings_text(const analysis::BenchResult& before, const analysis::BenchResult& after) {
  using Kind = report::Grid::Kind;
  report::Grid grid{.columns = {{""}, {"median", Kind::number}, {"measured"}, {"machine"}}, .rows = {}};
  for (const auto& [side, result] : {std::pair("before", &before), std::pair("after", &after)})
    grid.rows.push_back({side, report::median_phrase(result->candidate.summary),
                         readable_timestamp(result->time), result->machine.name});
  return fmt::format(
      "{}\n  The medians differ by {}. Runs that were not paired carry no verdict: for one, use "
      "COMPARE or CPPBENCH_BASELINE.\n\n",
      report::grid_for_terminal(grid),
      report::ratio_phrase(after.candidate.summary.median_ns / before.candidate.summary.median_ns));
}

/// Returns whether both folders have a timing to print.
bool print_stored_timings(const store::ReportFolder& earlier, const store::ReportFolder& later) {
  const report::Outcome before = earlier.outcome();
  const report::Outcome after = later.outcome();
  if (!before.whole || !after.whole) return false;
  console::print(stored_timings_text(*before.whole, *after.whole));
  for (const Warning& notice : report::notices_about(after.standing.timing, "timing", after.time()))
    console::warning(notice);
  return true;
}

void print_folder_diff(const DiffOptions& options) {
  const store::ReportFolder earlier(options.before);
  const store::ReportFolder later(options.after);
  const bool timed = !options.json && print_stored_timings(earlier, later);
  if (timed && options.page.empty() && !(earlier.has_profile() && later.has_profile()))
    return console::warning(
        warnings::kNoProfileToCompare(earlier.has_profile() ? options.after : options.before));
  const analysis::Profile& before = earlier.profile();
  const analysis::Profile& after = later.profile();
  // The first is meant to be old.
  for (const Warning& notice : later.profile_notices()) console::warning(notice);
  analysis::ProfileDiff diff = analysis::diff_profiles(before, after);
  diff.before.label = options.before;
  diff.after.label = options.after;
  console::print(options.json ? report::diff_json_text(diff) : report::diff_for_terminal(diff));
  const std::string caveats =
      report::side_caveats_text("baseline", before) + report::side_caveats_text("candidate", after);
  if (!caveats.empty()) options.json ? console::status(std::string(trim(caveats))) : console::print(caveats);
  if (options.page.empty()) return;
  write_file(options.page, later.diff_page(earlier, diff));
  if (!options.json)
    console::print(fmt::format("Report: {}\n", printable(fs::absolute(options.page).string())));
}

}  // namespace

void add_diff_command(CLI::App& app) {
  const auto options = std::make_shared<DiffOptions>();
  CLI::App& command = *app.add_subcommand("diff", "Name the functions that changed most between two reports");
  command.add_option("BEFORE", options->before, "A report folder")->required()->check(CLI::ExistingDirectory);
  command.add_option("AFTER", options->after, "Another")->required()->check(CLI::ExistingDirectory);
  command.add_flag("--json", options->json, "Print up to 100 changes of each kind as JSON");
  command.add_option("-o,--output", options->page, "Also write a page with a differential flame graph");
  command.footer("Example:\n  cppbench diff saved/foo build/cppbench/reports/foo -o diff.html");
  command.callback([options] { print_folder_diff(*options); });
}

}  // namespace cppbench::cli
