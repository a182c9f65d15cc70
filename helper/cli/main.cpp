#include <cerrno>
#include <cstring>
#include <iostream>
#include <sstream>

#include "cli/commands.h"
#include "project/steps/build_step.h"
#include "support/console.h"
#include "support/interrupt.h"

namespace {

enum ExitStatus : int { kDone = 0, kGateFailed = 1, kFailed = 2, kInterrupted = 130 };

ExitStatus run(int argc, char** argv) {
  using namespace cppbench::cli;
  CLI::App app("Benchmarks and profiles for CMake projects", "cppbench");
  app.set_version_flag("--version", "cppbench " CPPBENCH_VERSION);
  app.require_subcommand(1);
  app.footer(
      "Examples:\n"
      "  cppbench bench -S . -B build foo -- input.json\n"
      "  cppbench profile -B build foo\n"
      "  cppbench annotate build/cppbench/reports/foo parse\n\n"
      "Exit status: 0 done, 1 a gate failed, 2 anything else went wrong, 130 interrupted.");
  for (const auto add_command :
       {add_bench_command, add_profile_command, add_bisect_command, add_list_command, add_devices_command,
        add_annotate_command, add_callers_command, add_diff_command, add_export_command, add_summary_command,
        add_index_command, add_record_command, add_import_command, add_instrument_command}) {
    add_command(app);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    const int status = app.exit(error, help, std::cerr);
    cppbench::console::print(help.str());
    return status == 0 ? kDone : kFailed;
  } catch (const GateFailed&) {
    return kGateFailed;
  }
  return kDone;
}

/// Whether all that the command printed has arrived.
bool check_stdout() {
  const int cause = cppbench::console::print_error();
  // A reader that has left, as `head` does, wants no word about it.
  if (cause != 0 && cause != EPIPE)
    cppbench::console::error(std::string("cannot write to standard output: ") + std::strerror(cause));
  return cause == 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == cppbench::project::kBuildStepCommand)
    return cppbench::project::run_build_step({argv + 2, argv + argc});
  cppbench::console::reserve_standard_streams();
  cppbench::catch_interrupts();
  try {
    const ExitStatus status = run(argc, argv);
    if (check_stdout()) return status;
    return cppbench::interrupt_pending() ? kInterrupted : kFailed;
  } catch (const cppbench::Interrupted&) {
    cppbench::console::error("interrupted");
    return kInterrupted;
  } catch (const std::exception& error) {
    cppbench::console::error(error.what());
    return cppbench::interrupt_pending() ? kInterrupted : kFailed;
  }
}
