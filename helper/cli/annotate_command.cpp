#include <memory>

#include "cli/commands.h"
#include "workflow/annotate.h"

namespace cppbench::cli {

void add_annotate_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("annotate", "Show where a function's samples fell");
  const auto request = std::make_shared<workflow::AnnotateRequest>();
  command.add_option("DIR", request->folder, "A report folder")->required()->type_name("");
  command.add_option("FUNCTION", request->function, "Its name, or a part of it")->required()->type_name("");
  command
      .add_option("--view", request->view,
                  "mixed: assembly under its source line (default); instructions; source")
      ->type_name("VIEW");
  command.add_flag("--all", request->whole, "Also show a large function's instructions that drew no samples");
  command.add_option("--pick", request->pick, "Take this one from the list of functions that match")
      ->type_name("N");
  command.add_flag("--json", request->json, "Print everything as JSON");
  command.footer(
      "Examples:\n"
      "  cppbench annotate build/cppbench/reports/foo parse\n"
      "  cppbench annotate build/cppbench/reports/foo 'ns::parse(std::string_view)' --view source");
  command.callback([request] { workflow::annotate_function(*request); });
}

}  // namespace cppbench::cli
