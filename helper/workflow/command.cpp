#include "workflow/command.h"

#include "project/manifest.h"
#include "report/summary.h"
#include "store/collection.h"
#include "support/console.h"
#include "support/interrupt.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {
namespace {

/// Before the project is open a name may be a slip of the hand, which should leave no report behind.
std::optional<store::Destination> known_destination(const BenchmarkChoice& choice) {
  try {
    const bool declared = fs::exists(project::Manifest::project_file(choice.build)) &&
                          project::Manifest::of_project(choice.build).has("benchmark", choice.name);
    store::Destination destination = store::benchmark_destination(choice.build, choice.name, declared);
    const bool is_plain_name = choice.name.find('/') == std::string::npos && !choice.name.starts_with('.');
    if (declared || (is_plain_name && store::ReportFolder(destination.folder).exists())) return destination;
  } catch (const std::exception&) {
    // The command itself will say what is wrong with the tree.
  }
  return std::nullopt;
}

void learn_variables_of(const project::Benchmark& benchmark) {
  for (const std::string& variable : benchmark.invocation.environment)
    learn_variable(variable.substr(0, variable.find('=')), variable.substr(variable.find('=') + 1));
}

}  // namespace

void run_on_benchmark(const BenchmarkChoice& choice, store::CommandKind kind,
                      const std::function<void(project::Project&, const project::Benchmark&)>& command) {
  std::optional<store::Destination> destination;
  try {
    project::Project project(choice.request());
    const project::Benchmark benchmark = choice.benchmark(project);
    destination = destination_of(project, benchmark);
    learn_variables_of(benchmark);
    store::retire_removed_benchmarks(project.workspace().parent_path());
    command(project, benchmark);
  } catch (const StoredFailure&) {
    throw;
  } catch (const std::exception& error) {
    if (!destination) destination = known_destination(choice);
    if (destination && !interrupt_pending())
      report::append_step_summary(store::store_failure(*destination, kind, error.what()));
    throw;
  }
}

void Presentation::say(std::string_view text) const {
  if (!json) console::print(text);
}

}  // namespace cppbench::workflow
