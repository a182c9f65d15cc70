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
    workflow::run_on_benchmark(
        options->choice(), store::CommandKind::profile, [&](auto& project, auto& benchmark) {
          if (!benchmark.app) return workflow::profile_benchmark(project, benchmark, {options->json()});
          if (options->json())
            fail("--json is not offered for an app. Read the profile in its report folder.");
          workflow::profile_app(project, benchmark);
        });
  });
}

}  // namespace cppbench::cli
