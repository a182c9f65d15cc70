#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "project/benchmark.h"
#include "support/files.h"
#include "support/warning.h"

namespace cppbench::project {

enum class VariantKind : std::uint8_t { timed, instrumented };
enum class Side : std::uint8_t { candidate, baseline };

/// What a report says about the code that it measured.
struct BuildFacts {
  std::string id;  // changes whenever the executable does, or a binary of the project that it uses
  std::string target;
  std::string configuration;
  std::string compiler;  // "GNU 12.2.0"
  std::string flags;
  std::optional<std::string> commit;
  bool uncommitted_changes = false;
  Warnings warnings;  // such as flags of the user's tree that were taken out
};

/// A built, up-to-date copy of a target. Pass its paths through with_users_paths() to show them.
struct Variant {
  VariantKind kind = VariantKind::timed;
  Side side = Side::candidate;
  fs::path executable;
  std::vector<fs::path> libraries;  // the project's shared libraries and modules that it links or loads
  std::vector<fs::path> prebuilt_libraries;  // shared ones that it links by path, the toolchain's aside
  bool has_run_path = true;  // it leads to each of the shared libraries, unless LD_LIBRARY_PATH is set
  Invocation invocation;     // the benchmark's, leading to this side's own files
  fs::path source_root;      // the user's
  /// Holds this side's copy of each source, under the user's path that debug information gives.
  fs::path mirror;
  fs::path build_root;                   // of the nested tree
  std::vector<fs::path> remark_folders;  // see steps/remarks.h
  BuildFacts facts;
};

struct AndroidToolchain {
  std::string abi;
  int api_level = 0;
  fs::path ndk;
  std::optional<fs::path> shared_stl;  // libc++_shared.so, where the project uses it
};

/// Where the project's programs can run, and the tools that go with them.
struct Toolchain {
  bool cross_compiling = false;
  std::string processor;
  std::vector<std::string> emulator;  // CMAKE_CROSSCOMPILING_EMULATOR
  std::optional<fs::path> sysroot;
  std::optional<fs::path> strip;
  std::optional<AndroidToolchain> android;
};

}  // namespace cppbench::project
