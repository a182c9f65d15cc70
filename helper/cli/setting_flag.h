#pragma once

#include "cli/commands.h"
#include "project/settings.h"
#include "project/settings_table.h"

namespace cppbench::cli {

/// Adds the setting's flag. Its value is checked while the command line is parsed, and then put into `flags`.
CLI::Option& add_setting_flag(CLI::App& command, const project::Setting& setting,
                              project::SettingFlags& flags);

}  // namespace cppbench::cli
