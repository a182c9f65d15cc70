#include <memory>

#include "cli/commands.h"
#include "workflow/import.h"

namespace cppbench::cli {

void add_import_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("import", "Make a report from a recording of perf, simpleperf or xperf");
  const auto request = std::make_shared<workflow::ImportRequest>();
  command.add_option("FILE", request->file, "A perf.data or xperf's text dump; - is stdin")
      ->required()
      ->type_name("");
  command.add_option("-o,--output", request->folder, "The report folder to write")
      ->required()
      ->type_name("DIR");
  command.add_option("--event", request->event, "The event that weighs the report; default: the first")
      ->type_name("NAME");
  command.add_option("--process,--pid", request->process, "Only this process: an id or, for xperf, a name")
      ->type_name("PROCESS");
  command.add_option("--lib-dir", request->library_folders, "Look here for binaries, perf maps and jitdumps")
      ->check(CLI::ExistingDirectory.description(""))
      ->allow_extra_args(false)
      ->type_name("DIR");
  command
      .add_option_function<std::string>(
          "--timeline", [request](const std::string& report) { request->timeline_report = report; },
          "Merge with the timeline of the same run, in this report folder")
      ->type_name("DIR");
  command.footer(
      "Examples:\n"
      "  perf record --call-graph dwarf ./foo && cppbench import perf.data -o report\n"
      "  cppbench import perf.data --event page-faults -o faults\n"
      "  cppbench import perf.data --timeline build/cppbench/reports/foo -o merged\n"
      "  cppbench import trace.txt --process game.exe -o report");
  command.callback([request] { workflow::import_recording(*request); });
}

}  // namespace cppbench::cli
