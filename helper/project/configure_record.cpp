#include "project/configure_record.h"

#include <fnmatch.h>

#include <algorithm>

#include "project/presets.h"
#include "project/word_files.h"
#include "support/process.h"
#include "support/secrets.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

/// In the list of arguments, this stands before each command's folder and words.
constexpr std::string_view kCommandMark = "cppbench-command";

fs::path record_folder(const fs::path& build) { return build / "cppbench/configure"; }

/// The value of the option at `word`, which is joined to it or follows it.
std::optional<std::string> option_value(const std::vector<std::string>& words, std::size_t word,
                                        std::string_view option) {
  if (!words[word].starts_with(option)) return std::nullopt;
  if (words[word] == option) return word + 1 < words.size() ? std::optional(words[word + 1]) : std::nullopt;
  const std::string joined = words[word].substr(option.size());
  return joined.substr(joined.starts_with('=') ? 1 : 0);
}

/// The names in a script for `cmake -C`.
void add_names_in_script(const fs::path& script, ConfigureRecord& record) {
  for (const std::string& line : split(fs::is_regular_file(script) ? read_file(script) : "", '\n')) {
    const std::string_view call = trim(line);
    if (!starts_with_any(call, {"set(", "set (", "SET(", "option("})) continue;
    const std::string_view rest = trim(call.substr(call.find('(') + 1));
    record.definitions.try_emplace(std::string(rest.substr(0, rest.find_first_of(" \t)"))));
  }
}

}  // namespace

ConfigureRecord read_configure_record(const fs::path& build, const fs::path& source) {
  ConfigureRecord record{.environment = read_words(record_folder(build) / "environment")};
  const std::vector<std::string> words = read_words(record_folder(build) / "arguments");
  fs::path folder;
  Preset last_preset;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == kCommandMark && at + 1 < words.size()) {
      folder = words[++at];
      last_preset = {};
    } else if (const auto text = option_value(words, at, "-D")) {
      record.definitions[text->substr(0, text->find_first_of(":="))] = text->substr(text->find('=') + 1);
    } else if (const auto pattern = option_value(words, at, "-U")) {
      std::erase_if(record.definitions,
                    [&](auto& entry) { return fnmatch(pattern->c_str(), entry.first.c_str(), 0) == 0; });
    } else if (const auto script = option_value(words, at, "-C")) {
      add_names_in_script(folder / *script, record);
    } else if (const auto name = option_value(words, at, "--preset")) {
      last_preset = read_preset(source, *name);
      // Its values may have changed since, and a -D of the same command beats them wherever it stands.
      for (const auto& [variable, value] : last_preset.cache_variables)
        record.definitions.try_emplace(variable, value);
    }
  }

  // The project's own set(ENV{...}) calls are in the later environment too, and must not reach a baseline.
  const std::vector<std::string> later = read_words(record_folder(build) / "later-environment");
  for (const std::string& name : last_preset.environment_names) {
    const auto entry = std::ranges::find_if(later, [&](auto& text) { return text.starts_with(name + '='); });
    record.environment = changed_environment(record.environment, {entry == later.end() ? name : *entry});
  }
  std::erase_if(record.environment,
                [](const std::string& entry) { return entry.find('=') == std::string::npos; });
  for (const std::string_view entry : record.environment)
    learn_variable(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  return record;
}

void write_configure_record(const fs::path& build, const std::vector<std::string>& environment,
                            const std::vector<std::string>& definitions) {
  const fs::path folder = record_folder(build);
  fs::create_directories(folder);
  fs::permissions(folder, fs::perms::owner_all);
  std::vector<std::string> arguments = read_words(folder / "arguments");
  arguments.insert(arguments.end(), {std::string(kCommandMark), fs::current_path()});
  for (const std::string& definition : definitions) arguments.push_back("-D" + definition);
  for (const auto& [name, words] :
       {std::pair("arguments", arguments), std::pair("environment", environment)}) {
    write_file(folder / name, pack_words(words));
    fs::permissions(folder / name, fs::perms::owner_read | fs::perms::owner_write);
  }
}

fs::file_time_type time_of_configure_record(const fs::path& build) {
  std::error_code never;
  return fs::last_write_time(record_folder(build) / "environment", never);
}

fs::file_time_type time_of_last_configure(const fs::path& build) {
  std::error_code never;
  return fs::last_write_time(build / "CMakeFiles/cmake.check_cache", never);
}

}  // namespace cppbench::project
