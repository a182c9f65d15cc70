#include <algorithm>
#include <memory>

#include "cli/project_options.h"
#include "support/console.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::cli {
namespace {

std::string listed_command(const project::Benchmark& benchmark) {
  if (benchmark.app) return fmt::format("{} in the app {}", benchmark.target, *benchmark.app);
  std::string text = benchmark.target;
  const project::Invocation& invocation = benchmark.invocation;
  if (!invocation.arguments.empty()) text += ' ' + shell_join(invocation.arguments);
  if (invocation.input_file) text += " < " + shell_quote(invocation.input_file->string());
  if (benchmark.gate.compare_target) text += fmt::format("  (against {})", *benchmark.gate.compare_target);
  return text;
}

void list_benchmarks(const ProjectOptions& options) {
  const std::vector<project::Benchmark> benchmarks = project::Project(options.request()).benchmarks();
  if (benchmarks.empty()) console::status("The project has no executable");
  std::size_t width = 0;
  for (const project::Benchmark& benchmark : benchmarks) width = std::max(width, benchmark.name.size());
  for (const project::Benchmark& benchmark : benchmarks) {
    const std::string command = listed_command(benchmark);
    const std::string line =
        command == benchmark.name ? command : fmt::format("{:{}}  {}", benchmark.name, width, command);
    console::print(printable(line) + '\n');
  }
}

}  // namespace

void add_list_command(CLI::App& app) {
  CLI::App* command =
      app.add_subcommand("list", "List a project's benchmarks or, if it declares none, its executables");
  command->footer("Examples:\n  cppbench list -B build\n  cppbench list -S . -B build -DWITH_TOOLS=ON");
  const auto options = std::make_shared<ProjectOptions>();
  options->add_project_options(*command);
  command->callback([options] { list_benchmarks(*options); });
}

}  // namespace cppbench::cli
