#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/benchmark.h"

namespace cppbench::project {

inline constexpr std::string_view kSettingPrefix = "CPPBENCH_";

/// What the user wrote, and where.
struct GivenValue {
  std::string text;
  std::string origin;  // such as "the cache variable CPPBENCH_RUNS"

  [[noreturn]] void reject(std::string_view wanted) const;
  /// Fails unless the text is of `kind`, which is written as in format/settings.def.
  void require(std::string_view kind) const;
};

/// A row of format/settings.def.
struct Setting {
  std::string_view name;
  std::string_view section;
  std::string_view accepts;
  std::string_view fallback;
  std::string_view help;
  /// Checks the value, and stores it in the setting's member.
  void (*apply)(const GivenValue& value, Benchmark& benchmark);

  std::string variable() const;  // CPPBENCH_MAX_TIME
  std::string flag() const;      // --max-time
  bool is_switch() const { return accepts == "SWITCH"; }
};

const std::vector<Setting>& all_settings();
const Setting& setting_named(std::string_view name);

/// Whether it is the variable of a setting, such as CPPBENCH_RUNS.
bool is_setting_variable(std::string_view name);

/// The setting's variable that `name` is a misspelling of. cmake/modules/Settings.cmake follows the same
/// rule.
std::optional<std::string> misspelt_setting(const std::string& name);

}  // namespace cppbench::project
