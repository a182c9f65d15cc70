#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "project/project.h"

namespace cppbench::cli {

/// The options that name a build tree and a benchmark in it.
class ProjectOptions {
 public:
  /// -S, -B, -D, -G, --config and --adb.
  void add_project_options(CLI::App& command);
  /// Those, TARGET, and the program's arguments after `--`.
  void add_benchmark_options(CLI::App& command);

  project::ProjectRequest request() const;
  project::Benchmark benchmark(const project::Project& project) const;

 private:
  project::ProjectRequest request_;
  std::vector<std::string> arguments_;
  bool adb_ = false;
};

}  // namespace cppbench::cli
