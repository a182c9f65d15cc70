#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cppbench::project {

using ToolWords = std::vector<std::string>;

ToolWords operator+(ToolWords words, const ToolWords& more);

/// A command that compiles one source file, taken apart.
struct CompileStep {
  ToolWords compiler;          // with its launchers and the flags that are not below
  ToolWords dependency_flags;  // for the one run that is to write the build system's dependency file
  std::string dependency_file;
  std::string source;
  std::string object;
  bool precompiles_header = false;

  bool assembles() const;
};

/// Nothing for any other command.
std::optional<CompileStep> parse_compile_step(const ToolWords& command);

/// The files that a compiler lists, in Make's syntax, as those that it read.
std::vector<std::string> parse_dependencies(std::string_view text);

}  // namespace cppbench::project
