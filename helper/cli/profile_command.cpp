#include <memory>

#include "cli/commands.h"
#include "cli/project_options.h"
#include "workflow/profile.h"
#include "workflow/record.h"

namespace cppbench::cli {

void add_profile_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("profile", "Show where a program's time goes, and why");
  const auto options = std::make_shared<ProjectOptions>();
  options->add_benchmark_options(command);
  command.footer(
      "Examples:\n"
      "  cppbench profile -S . -B build foo -- input.json\n"
      "  cppbench profile -B build foo --passes samples,counts");
  command.callback([options] {
    project::Project project(options->request());
    const project::Benchmark benchmark = options->benchmark(project);
    (benchmark.app ? workflow::profile_app : workflow::profile_benchmark)(project, benchmark);
  });
}

}  // namespace cppbench::cli
