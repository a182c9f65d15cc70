#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "workflow/command.h"

namespace cppbench::cli {

/// The options that name a build tree and a benchmark in it.
class ProjectOptions {
 public:
  /// -S, -B, -D, -G, --config and --adb.
  void add_project_options(CLI::App& command);
  /// Those, TARGET, the program's arguments after `--`, and a flag for each setting.
  void add_benchmark_options(CLI::App& command);

  /// --against.
  void add_other_tree_option(CLI::App& command);

  /// Fails at a misspelt setting, before anything is configured.
  project::ProjectRequest request() const;
  workflow::BenchmarkChoice choice() const;

  /// Whether the result is wanted as JSON on stdout.
  bool json() const { return json_; }

 private:
  fs::path build() const;
  project::Benchmark benchmark(const project::Project& project) const;
  void add_case_options(CLI::App& command);
  void add_command_options(CLI::App& command);

  project::ProjectRequest request_;
  std::vector<std::string> arguments_;
  std::optional<std::string> name_;
  std::optional<std::string> load_;
  std::optional<std::string> ready_;
  std::optional<std::string> launcher_;
  std::vector<project::Parameter> parameters_;
  std::vector<project::PrintedMetric> metrics_;
  std::vector<std::string> higher_is_better_;
  bool adb_ = false;
  bool json_ = false;
};

}  // namespace cppbench::cli
