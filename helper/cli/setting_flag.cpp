#include "cli/setting_flag.h"

#include <fmt/format.h>

namespace cppbench::cli {
namespace {

std::string setting_help(const project::Setting& setting) {
  std::string help(setting.help);
  if (!setting.fallback.empty() && !setting.is_switch())
    help += fmt::format("; default: {}", setting.fallback);
  if (!setting.accepts.starts_with("PASS")) return help;
  for (const format::PassRow& row : format::kProfilePasses)
    help += fmt::format("\n  {}: {}{}", row.name, row.help, row.in_all ? "" : "; not part of all");
  return help;
}

}  // namespace

CLI::Option& add_setting_flag(CLI::App& command, const project::Setting& setting,
                              project::SettingFlags& flags) {
  CLI::Option* option = setting.is_switch()
                            ? command.add_flag(setting.flag())
                            : command.add_option(setting.flag())->type_name(std::string(setting.accepts));
  return *option->description(setting_help(setting))->each([&setting, &flags](const std::string& text) {
    flags[std::string(setting.name)] = text;
  });
}

}  // namespace cppbench::cli
