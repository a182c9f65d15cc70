#include "cli/commands.h"
#include "project/instrument/launchers.h"
#include "support/error.h"

namespace cppbench::cli {

void add_instrument_command(CLI::App& app) {
  CLI::App* command = app.add_subcommand("instrument", "Run a build tool for the instrumented variant");
  command->group("");  // only the variant's build calls it
  command->prefix_command();
  command->footer("Usage: cppbench instrument (clang | gcc | g++) COMMAND...");
  command->callback([command] {
    std::vector<std::string> words = command->remaining();
    if (words.size() < 2) fail("instrument needs a step and a command");
    const std::string step = words.front();
    words.erase(words.begin());
    if (step == "clang") return project::compile_with_clang(words);
    if (step == "gcc") return project::compile_c_with_gcc(words);
    if (step == "g++") return project::compile_cxx_with_gcc(words);
    fail("instrument knows no step '{}'", step);
  });
}

}  // namespace cppbench::cli
