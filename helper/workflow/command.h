#pragma once

#include <functional>
#include <string>

#include "project/project.h"
#include "store/update.h"
#include "support/error.h"

namespace cppbench::workflow {

/// A command failed, and its report tells of that already.
class StoredFailure : public Error {
 public:
  using Error::Error;
};

/// How the command line names a benchmark. Both functions may fail, at a bad setting or a broken configure.
struct BenchmarkChoice {
  fs::path build;
  std::string name;  // that its report will probably have
  std::function<project::ProjectRequest()> request;
  std::function<project::Benchmark(const project::Project&)> benchmark;
};

/// Opens the project and runs a command on the benchmark. Whatever fails on the way is stored in the report,
/// so that the result before it cannot pass for current, and is then thrown.
void run_on_benchmark(const BenchmarkChoice& choice, store::CommandKind kind,
                      const std::function<void(project::Project&, const project::Benchmark&)>& command);

/// What a command prints of its result.
struct Presentation {
  bool json = false;   // the result as JSON, and nothing else on stdout
  bool ctest = false;  // the result on the first line, and CTest's measurements at the end

  /// Prints text for people, unless stdout is for JSON.
  void say(std::string_view text) const;
};

}  // namespace cppbench::workflow
