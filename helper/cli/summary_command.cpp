#include <memory>

#include "cli/commands.h"
#include "report/bench/diff_report.h"
#include "report/combined_summary.h"
#include "report/summary.h"
#include "store/collection.h"
#include "store/report_folder.h"
#include "support/console.h"
#include "support/error.h"
#include "support/warnings/results.h"

namespace cppbench::cli {

namespace {

std::string explanation_markdown(const fs::path& folder) {
  try {
    const auto diff = store::ReportFolder(folder).explanation();
    return diff ? report::diff_for_markdown(*diff) : "";
  } catch (const Error& error) {
    return report::markdown_bullets({warnings::kUnreadable("The explanation", error.what())});
  }
}

}  // namespace

void add_summary_command(CLI::App& app) {
  struct Options {
    std::vector<std::string> folders;
    std::string output;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("summary", "Combine reports, from any machines, into one Markdown table");
  command.add_option("DIR", options->folders, "Report folders, or folders that hold them at any depth")
      ->required();
  command.add_option("-o,--output", options->output, "The file to write, in place of standard output");
  command.footer(
      "The summary is also appended to GITHUB_STEP_SUMMARY, where that is set.\n\n"
      "Example:\n  cppbench summary artifacts/x86-64 artifacts/arm64 -o summary.md");
  command.callback([options] {
    const std::string summary = report::combined_summary(
        store::read_outcomes({options->folders.begin(), options->folders.end()}), explanation_markdown);
    if (options->output.empty()) {
      console::print(summary);
    } else {
      write_file(options->output, summary);
    }
    report::append_step_summary(summary);
  });
}

}  // namespace cppbench::cli
