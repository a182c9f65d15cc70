#include <algorithm>
#include <memory>

#include "analysis/heap/allocator_names.h"
#include "cli/commands.h"
#include "report/neighbours_text.h"
#include "store/report_folder.h"
#include "support/console.h"
#include "support/json.h"
#include "workflow/choose_function.h"

namespace cppbench::cli {
namespace {

struct CallersOptions {
  fs::path folder;
  std::string function;
  int pick = 0;
  bool json = false;
};

analysis::KeptCode names_in(const analysis::Profile& profile) {
  analysis::KeptCode names;
  for (const analysis::FunctionProfile& entry : profile.functions) {
    const bool has_file = !entry.function.file.empty();
    names.functions.push_back({entry.function.name,
                               has_file ? static_cast<std::int32_t>(names.sources.size()) : -1,
                               entry.function.line, true, entry.figures.total.samples});
    if (has_file) names.sources.push_back({entry.function.file});
  }
  return names;
}

void show_callers(const CallersOptions& options) {
  const store::ReportFolder folder(options.folder);
  analysis::Profile profile = folder.profile();
  for (const Warning& notice : folder.profile_notices()) console::warning(notice);
  // The heap pass knows the allocator's callers, also where no sample fell in it.
  const auto is_named = [&](const analysis::FunctionProfile& entry) {
    return entry.function.name.starts_with(options.function);
  };
  if (profile.heap && analysis::hands_out_memory(options.function) &&
      std::ranges::none_of(profile.functions, is_named))
    profile.functions.push_back(
        {.function = {.name = options.function}, .category = analysis::Category::system});

  const std::uint32_t function = workflow::choose_function(names_in(profile), options.function, options.pick);
  const analysis::Neighbours neighbours = analysis::neighbours_of(profile, function);
  console::print(options.json ? dump_json(report::neighbours_to_json(profile, function, neighbours)) + '\n'
                              : report::neighbours_for_terminal(profile, function, neighbours));
}

}  // namespace

void add_callers_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("callers", "Show who calls a function, and what it calls");
  const auto options = std::make_shared<CallersOptions>();
  command.add_option("DIR", options->folder, "A report folder")->required()->type_name("");
  command.add_option("FUNCTION", options->function, "Its name, or a part of it")->required()->type_name("");
  command.add_option("--pick", options->pick, "Take this one from the list of functions that match")
      ->type_name("N");
  command.add_flag("--json", options->json, "Print everything as JSON");
  command.footer(
      "Examples:\n"
      "  cppbench callers build/cppbench/reports/foo parse\n"
      "  cppbench callers build/cppbench/reports/foo 'operator new'");
  command.callback([options] { show_callers(*options); });
}

}  // namespace cppbench::cli
