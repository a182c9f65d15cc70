#include <memory>

#include "cli/commands.h"
#include "store/collection.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::cli {

void add_index_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("index", "Write a page that lists the reports of a build tree");
  const auto build = std::make_shared<std::string>(".");
  command.add_option("-B", *build, "The build tree; default: the current folder")->type_name("BUILD");
  command.footer("Example:\n  cppbench index -B build");
  command.callback(
      [build] { console::print("Index: " + printable(store::write_index(*build).string()) + '\n'); });
}

}  // namespace cppbench::cli
