#include <memory>

#include "cli/commands.h"
#include "report/summary.h"
#include "support/console.h"

namespace cppbench::cli {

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
        report::read_stored_outcomes({options->folders.begin(), options->folders.end()}));
    if (options->output.empty()) {
      console::print(summary);
    } else {
      write_file(options->output, summary);
    }
    report::append_step_summary(summary);
  });
}

}  // namespace cppbench::cli
