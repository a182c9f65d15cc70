#include <functional>
#include <map>
#include <memory>

#include "cli/commands.h"
#include "report/bench/exports.h"
#include "report/bench/stored_results.h"
#include "report/exports/callgrind.h"
#include "report/exports/folded.h"
#include "report/exports/pprof.h"
#include "report/exports/speedscope.h"
#include "report/profile_json.h"
#include "report/timeline/exports.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::cli {
namespace {

struct ExportOptions {
  std::vector<std::string> folders;
  std::string format;
  std::string output;

  fs::path only_folder() const {
    if (folders.size() > 1) fail("the format {} holds one report, and {} were named", format, folders.size());
    return folders.front();
  }
};

using Exporter = std::function<void(const ExportOptions&)>;

// These formats know a benchmark by its name alone, and would merge or drop the second of two.
std::vector<analysis::BenchResult> distinct_results(const ExportOptions& options) {
  std::vector<analysis::BenchResult> results;
  for (auto& [folder, result] :
       report::read_stored_results({options.folders.begin(), options.folders.end()})) {
    if (!results.empty() && results.back().name == result.name)
      fail("{} holds a second result named {}. Export each machine's reports apart.", folder.string(),
           result.name);
    results.push_back(std::move(result));
  }
  return results;
}

Exporter bench_exporter(std::string (*draw)(report::BenchResults)) {
  return
      [draw](const ExportOptions& options) { write_file(options.output, draw(distinct_results(options))); };
}

Exporter profile_exporter(std::string (*draw)(const analysis::Profile&)) {
  return [draw](const ExportOptions& options) {
    write_file(options.output, draw(report::read_profile(options.only_folder())));
  };
}

Exporter trace_exporter(void (*draw)(const fs::path&, OutputFile&)) {
  return [draw](const ExportOptions& options) {
    OutputFile output(options.output);
    draw(options.only_folder(), output);
    output.commit();
  };
}

void run_export(const ExportOptions& options) {
  const std::map<std::string, Exporter> exporters{
      {"google-benchmark", bench_exporter(report::to_google_benchmark)},
      {"hyperfine", bench_exporter(report::to_hyperfine)},
      {"bencher", bench_exporter(report::to_bencher)},
      {"github-action-benchmark", bench_exporter(report::to_github_action_benchmark)},
      {"pprof", profile_exporter(report::to_pprof)},
      {"speedscope", profile_exporter(report::to_speedscope)},
      {"folded", profile_exporter(report::to_folded)},
      {"callgrind", profile_exporter(report::to_callgrind)},
      {"chrome", trace_exporter(report::export_chrome)},
      {"perfetto", trace_exporter(report::export_perfetto)},
      {"paraver",
       [](const ExportOptions& given) { report::export_paraver(given.only_folder(), given.output); }}};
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
  command.add_option("-o,--output", options->output, "The file to write")->required();
  command.footer(
      "Examples:\n"
      "  cppbench export build/cppbench/reports --format bencher -o results.json\n"
      "  cppbench export build/cppbench/reports/foo --format pprof -o foo.pb.gz");
  command.callback([options] { run_export(*options); });
}

}  // namespace cppbench::cli
