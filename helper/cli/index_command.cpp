#include <memory>

#include "cli/commands.h"
#include "report/page.h"
#include "support/console.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::cli {
namespace {

void write_index(const fs::path& build) {
  const fs::path reports = fs::absolute(build / "cppbench" / "reports").lexically_normal();
  if (!fs::exists(reports) && !fs::exists(build / "CMakeCache.txt"))
    fail("{} is not a build tree. Give -B the folder that holds CMakeCache.txt.", build.string());
  console::print(fmt::format("Index: {}\n", printable(report::write_index_page(reports).string())));
}

}  // namespace

void add_index_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("index", "Write a page that lists the reports of a build tree");
  const auto build = std::make_shared<std::string>(".");
  command.add_option("-B", *build, "The build tree; default: the current folder")->type_name("BUILD");
  command.footer("Example:\n  cppbench index -B build");
  command.callback([build] { write_index(*build); });
}

}  // namespace cppbench::cli
