#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/benchmark.h"
#include "project/settings.h"
#include "project/variant.h"

namespace cppbench::project {

class LinkLayouts;

struct ProjectRequest {
  std::optional<fs::path> source;
  fs::path build;
  std::vector<std::string> definitions;  // NAME=value, as after -D
  std::string configuration;             // for a multi-config generator
  std::string generator;                 // for a tree that is not configured yet; empty: CMake's default
  std::string
      target;  // the one that will be asked for, if known: it saves a project with no lines a configure
  SettingFlags flags;
  std::optional<fs::path> against;  // another build tree, which is then the baseline of every benchmark
};

/// The side that a benchmark is compared against.
struct Baseline {
  std::string label;   // the other target, or "origin/main (1a2b3c4)"
  bool exists = true;  // false: the revision has no such target, so the benchmark is new
};

/// A user's build tree, with or without CppBench lines, and the variants nested in it.
class Project {
 public:
  /// Configures the build tree if need be.
  explicit Project(const ProjectRequest& request);
  ~Project();

  /// Those of cppbench_add or, in a project that has none, one for each executable.
  std::vector<Benchmark> benchmarks() const;
  /// By name, else by executable target.
  Benchmark benchmark(const std::string& name) const;

  /// Whether the project calls cppbench_add.
  bool declares_benchmarks() const;
  bool has_executable(const std::string& target) const;

  const Toolchain& toolchain() const;

  fs::path source() const;
  /// Whether git tracks the file, or one in the folder.
  bool tracks(const fs::path& path) const;
  /// <build>/cppbench
  fs::path workspace() const;

  /// Held while building or measuring, so that neither overlaps another's measurement. The caller
  /// of the functions below holds it.
  std::vector<FileLock> lock() const;

  /// Nothing if no comparison was asked for. Fails if the revision cannot be found or configured.
  std::optional<Baseline> baseline(const Benchmark& benchmark);

  /// Brings a variant up to date. Fails with the compiler's words.
  Variant build(const Benchmark& benchmark, Side side, VariantKind kind);

  /// Of a timed variant that build() has returned.
  LinkLayouts layouts(const Benchmark& benchmark, const Variant& variant);

  /// The agent for the toolchain's machine; a cross build compiles it on demand.
  fs::path agent();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cppbench::project
