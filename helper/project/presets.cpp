#include "project/presets.h"

#include <vector>

#include "project/paths.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

std::map<std::string, Json> configure_presets(const fs::path& source) {
  std::map<std::string, Json> presets;
  std::set<fs::path> seen;
  for (std::vector<fs::path> files{source / "CMakePresets.json", source / "CMakeUserPresets.json"};
       !files.empty();) {
    const fs::path file = tidy(files.back());
    files.pop_back();
    if (!seen.insert(file).second || !fs::is_regular_file(file)) continue;
    const Json json =
        Json::parse(read_file(file), nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
    if (!json.is_object()) continue;
    for (const Json& other : json.value("include", Json()))
      files.push_back(file.parent_path() /
                      replaced(other.get<std::string>(), "${sourceDir}", source.native()));
    for (const Json& preset : json.value("configurePresets", Json()))
      presets[preset.value("name", "")] = preset;
  }
  return presets;
}

/// A preset's own values beat those of its parents, and the first parent's beat the others'.
void add_preset(std::map<std::string, Json>& unvisited, const std::string& name, Preset& result) {
  const auto node = unvisited.extract(name);
  if (node.empty()) return;
  const Json& preset = node.mapped();
  const Json variables = preset.value("cacheVariables", Json::object());
  for (const auto& [variable, value] : variables.items()) {
    const bool is_literal = value.is_string() && value.get<std::string>().find('$') == std::string::npos;
    if (!value.is_null())
      result.cache_variables.try_emplace(variable,
                                         is_literal ? std::optional(value.get<std::string>()) : std::nullopt);
  }
  const Json environment = preset.value("environment", Json::object());
  for (const auto& variable : environment.items()) result.environment_names.insert(variable.key());
  for (const Json& parent : preset.value("inherits", Json()))
    add_preset(unvisited, parent.get<std::string>(), result);
}

}  // namespace

Preset read_preset(const fs::path& source, const std::string& name) {
  std::map<std::string, Json> presets = configure_presets(source);
  Preset preset;
  add_preset(presets, name, preset);
  return preset;
}

}  // namespace cppbench::project
