#include <memory>

#include "cli/commands.h"
#include "report/bench/bench_json.h"
#include "report/bench/diff_report.h"
#include "report/bench/phrases.h"
#include "report/page.h"
#include "report/profile_json.h"
#include "report/profile_text.h"
#include "support/console.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/profile.h"

namespace cppbench::cli {
namespace {

struct DiffOptions {
  std::string before;
  std::string after;
  bool json = false;
  std::string page;

  bool both_have(const char* file) const {
    return fs::exists(fs::path(before) / file) && fs::exists(fs::path(after) / file);
  }
};

std::string stored_timings_text(const DiffOptions& options) {
  using Kind = report::Grid::Kind;
  report::Grid grid{.columns = {{""}, {"median", Kind::number}, {"measured"}, {"machine"}}, .rows = {}};
  const auto add = [&](const char* side, const fs::path& folder) {
    const analysis::BenchResult result = report::read_bench_json(folder / "bench.json");
    grid.rows.push_back(
        {side, report::median_phrase(result.candidate.summary), result.time, result.machine.name});
    return result.candidate.summary.median_ns;
  };
  const double before = std::max(add("before", options.before), 1.0);
  const double after = add("after", options.after);
  return fmt::format(
      "{}\n  The medians differ by {:+.1f}%. Runs that were not paired carry no verdict: for one, use "
      "COMPARE or "
      "CPPBENCH_BASELINE.\n\n",
      report::grid_for_terminal(grid), 100 * (after / before - 1));
}

void print_folder_diff(const DiffOptions& options) {
  const bool timed = !options.json && options.both_have("bench.json");
  if (timed) console::print(stored_timings_text(options));
  if (!options.both_have("profile.json")) {
    const std::string& lacking =
        fs::exists(fs::path(options.before) / "profile.json") ? options.after : options.before;
    const std::string reason = fmt::format(
        "{} has no profile.json. To compare functions, run the profile_ target for both.", lacking);
    if (!timed || !options.page.empty()) throw Error(reason);
    console::warning(warnings::kRelayed(reason));
    return;
  }
  const analysis::Profile before = report::read_profile(options.before);
  const analysis::Profile after = report::read_profile(options.after);
  analysis::ProfileDiff diff = analysis::diff_profiles(before, after, std::nullopt);
  diff.before.label = options.before;
  diff.after.label = options.after;
  console::print(options.json ? report::diff_json_text(diff) : report::diff_for_terminal(diff));
  const std::string caveats =
      report::side_caveats_text("baseline", before) + report::side_caveats_text("candidate", after);
  if (!caveats.empty()) options.json ? console::status(std::string(trim(caveats))) : console::print(caveats);
  if (options.page.empty()) return;
  report::write_diff_page(options.before, options.after, report::diff_json_text(diff), options.page);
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
