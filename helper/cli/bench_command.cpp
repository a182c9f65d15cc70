#include <memory>

#include "cli/project_options.h"
#include "support/console.h"
#include "workflow/bench.h"

namespace cppbench::cli {

void add_bench_command(CLI::App& app) {
  struct Options {
    ProjectOptions project;
    bool ctest = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("bench", "Time a benchmark, and hold it against its baseline and budget");
  options->project.add_benchmark_options(command);
  options->project.add_other_tree_option(command);
  command.add_flag("--ctest", options->ctest, "Put the result on the first line, and add CTest measurements");
  command.footer(
      "Examples:\n"
      "  cppbench bench -S . -B build foo -- input.json\n"
      "  cppbench bench -B build foo --runs 100 --name foo-large -- large.json\n"
      "  cppbench bench -B build foo --baseline origin/main\n"
      "  cppbench bench -B build-clang foo --against build-gcc");
  command.callback([options] {
    if (options->ctest) console::silence_status();
    bool passed = false;
    workflow::run_on_benchmark(
        options->project.choice(), store::CommandKind::timing, [&](auto& project, auto& benchmark) {
          passed = workflow::bench_benchmark(project, benchmark, {options->project.json(), options->ctest});
        });
    if (!passed) throw GateFailed{};
  });
}

}  // namespace cppbench::cli
