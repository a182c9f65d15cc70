#include <functional>
#include <map>
#include <memory>
#include <set>

#include "cli/commands.h"
#include "report/bench/exports.h"
#include "report/exports/callgrind.h"
#include "report/exports/folded.h"
#include "report/exports/pprof.h"
#include "report/exports/speedscope.h"
#include "report/timeline/formats.h"
#include "store/collection.h"
#include "store/report_folder.h"
#include "support/console.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/results.h"

namespace cppbench::cli {
namespace {

struct ExportOptions {
  std::vector<std::string> folders;
  std::string format;
  std::string weight;
  std::string output;

  fs::path only_folder() const {
    if (folders.size() > 1) fail("the format {} holds one report, and {} were named", format, folders.size());
    return folders.front();
  }
};

using Exporter = std::function<void(const ExportOptions&)>;

struct CurrentResults {
  std::vector<analysis::BenchResult> results;
  std::vector<std::string> left_out;  // why each of the others is
};

CurrentResults current_results(const ExportOptions& options) {
  CurrentResults current;
  std::set<std::pair<std::string, std::string>> names;
  for (const report::Outcome& outcome :
       store::read_outcomes({options.folders.begin(), options.folders.end()})) {
    if (const Warnings notices = report::notices_about(outcome.standing.timing, "timing", outcome.time());
        !notices.empty()) {
      current.left_out.push_back(outcome.label + ": " + notices.front().text);
      continue;
    }
    for (const analysis::BenchResult* result : outcome.results()) {
      // These formats know a benchmark by its name alone, and would merge or drop the second of two.
      if (!names.emplace(result->benchmark.value_or(""), result->name).second)
        fail("{} holds a second result named {}. Export each machine's reports apart.",
             outcome.folder.string(), result->name);
      current.results.push_back(*result);
    }
    if (!outcome.has_timing())
      current.left_out.push_back(outcome.label + ": " + outcome.standing.profile.failure->message);
    if (!outcome.suite) continue;
    for (const analysis::CaseResult& one : outcome.suite->cases)
      if (one.status == analysis::CaseStatus::failed)
        current.left_out.push_back(fmt::format("{}/{}: {}", outcome.label, one.name, one.message));
  }
  return current;
}

/// The file gets what is current, and the exit status tells of the rest.
Exporter bench_exporter(std::string (*draw)(report::BenchResults)) {
  return [draw](const ExportOptions& options) {
    const CurrentResults current = current_results(options);
    if (current.results.empty())
      fail("nothing was exported, because no result is current:\n{}", join(current.left_out, "\n"));
    write_file(options.output, draw(current.results));
    if (!current.left_out.empty())
      fail("{} was written without these:\n{}", options.output, join(current.left_out, "\n"));
  };
}

/// An old profile is still worth a look in another viewer, so it is written, and then its age is told.
Exporter profile_folder_exporter(
    const std::function<void(const store::ReportFolder&, const fs::path&)>& write) {
  return [write](const ExportOptions& options) {
    const store::ReportFolder folder(options.only_folder());
    write(folder, options.output);
    if (const Warnings notices = folder.profile_notices(); !notices.empty())
      fail("{} was written from a profile that is not current. {}", options.output,
           join(texts_of(notices), "\n"));
  };
}

Exporter profile_exporter(const std::function<std::string(const analysis::Profile&)>& draw) {
  return profile_folder_exporter([draw](const store::ReportFolder& folder, const fs::path& output) {
    write_file(output, draw(folder.profile()));
  });
}

Exporter trace_exporter(const std::function<void(const report::KeptTrace&, const fs::path&)>& write) {
  return profile_folder_exporter([write](const store::ReportFolder& folder, const fs::path& output) {
    const report::KeptTrace kept = folder.trace();
    write(kept, output);
    if (kept.trace.unfinished || kept.trace.stopped) console::warning(warnings::kPartialTrace());
  });
}

template <void (*kDraw)(const report::KeptTrace&, OutputFile&)>
void write_as_one_file(const report::KeptTrace& kept, const fs::path& path) {
  OutputFile output(path);
  kDraw(kept, output);
  output.commit();
}

void run_export(const ExportOptions& options) {
  if (!options.weight.empty() && options.format != "folded")
    fail("--weight is for the format folded, which holds one figure. The format pprof holds them all.");
  const std::map<std::string, Exporter> exporters{
      {"google-benchmark", bench_exporter(report::to_google_benchmark)},
      {"hyperfine", bench_exporter(report::to_hyperfine)},
      {"bencher", bench_exporter(report::to_bencher)},
      {"github-action-benchmark", bench_exporter(report::to_github_action_benchmark)},
      {"pprof", profile_exporter(report::to_pprof)},
      {"speedscope", profile_exporter(report::to_speedscope)},
      {"folded", profile_exporter([&](auto& profile) { return report::to_folded(profile, options.weight); })},
      {"callgrind", profile_exporter(report::to_callgrind)},
      {"chrome", trace_exporter(write_as_one_file<report::write_chrome>)},
      {"perfetto", trace_exporter(write_as_one_file<report::write_perfetto>)},
      {"paraver", trace_exporter(report::write_paraver)}};
  if (const auto found = exporters.find(options.format); found != exporters.end())
    return found->second(options);
  std::vector<std::string> names;
  names.reserve(exporters.size());
  for (const auto& entry : exporters) names.push_back(entry.first);
  fail("there is no format {}. Choose one of: {}", options.format, join(names, ", "));
}

}  // namespace

void add_export_command(CLI::App& app) {
  const auto options = std::make_shared<ExportOptions>();
  CLI::App& command = *app.add_subcommand("export", "Write a report in another tool's format");
  command
      .add_option("DIR", options->folders, "A report folder; for a timing, also several or a folder of them")
      ->required()
      ->check(CLI::ExistingDirectory);
  command
      .add_option("--format", options->format,
                  "Timing: google-benchmark, hyperfine, bencher, github-action-benchmark\n"
                  "Profile: pprof, speedscope, folded, callgrind\n"
                  "Timeline: chrome, perfetto, paraver")
      ->required();
  std::vector<std::string> weights;
  weights.reserve(analysis::kHeapFigures.size());
  for (const analysis::HeapFigure& figure : analysis::kHeapFigures) weights.emplace_back(figure.name);
  command.add_option("--weight", options->weight,
                     "For folded, a figure of the heap in place of the samples:\n" + join(weights, ", "));
  command.add_option("-o,--output", options->output, "The file to write")->required();
  command.footer(
      "Examples:\n"
      "  cppbench export build/cppbench/reports --format bencher -o results.json\n"
      "  cppbench export build/cppbench/reports/foo --format pprof -o foo.pb.gz\n"
      "  cppbench export build/cppbench/reports/foo --format folded --weight allocations -o foo.folded");
  command.callback([options] { run_export(*options); });
}

}  // namespace cppbench::cli
