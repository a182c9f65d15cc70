#include <memory>

#include "cli/project_options.h"
#include "workflow/bisect.h"

namespace cppbench::cli {

void add_bisect_command(CLI::App& app) {
  struct Options {
    std::string range;
    ProjectOptions project;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("bisect", "Find the commit that made a benchmark worse");
  command.add_option("RANGE", options->range, "GOOD..BAD, as two revisions")->required()->type_name("");
  options->project.add_benchmark_options(command);
  command.footer(
      "Examples:\n"
      "  cppbench bisect -B build v1.2..HEAD foo\n"
      "  cppbench bisect -B build origin/main..my-branch foo --gate memory --json\n\n"
      "Your checkout is not touched. The exit status is 1 if no commit can be blamed.");
  command.callback([options] {
    if (!workflow::bisect_range(options->project.choice(), options->range, {.json = options->project.json()}))
      throw GateFailed{};
  });
}

}  // namespace cppbench::cli
