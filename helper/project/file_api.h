#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.h"

/// Reads a build tree through CMake's File API.
namespace cppbench::project {

struct CompileGroup {
  std::string language;
  std::vector<std::string> flags;
  std::size_t sources = 0;
};

struct Target {
  std::string name;
  std::string type;   // as CMake names it
  fs::path artifact;  // empty unless it is linked or archived
  std::vector<std::string> dependencies;
  std::vector<fs::path> sources;  // with <output>.rule for each custom command
  std::vector<CompileGroup> compile_groups;
  std::vector<std::string> link_words;

  bool is_loadable() const { return type == "SHARED_LIBRARY" || type == "MODULE_LIBRARY"; }
};

struct CodeModel {
  std::string configuration;
  std::map<std::string, Target> targets;

  /// The named targets that exist, in order, and then all that is built for them.
  std::vector<const Target*> closure(const std::vector<std::string>& names) const;
};

std::vector<std::string> names_of(const std::vector<const Target*>& targets);

/// Call it before CMake runs.
void request_code_model(const fs::path& build);
CodeModel read_code_model(const fs::path& build, const std::string& configuration);

/// Undoes the quoting of a command line that CMake wrote.
std::vector<std::string> command_words(std::string_view fragment);

}  // namespace cppbench::project
