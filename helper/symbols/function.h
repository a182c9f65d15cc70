#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cppbench::symbols {

using FunctionId = std::uint32_t;

enum class Origin : std::uint8_t {
  user,              // the project, and any library that is not the platform's
  standard_library,  // the C++ library, in headers or compiled
  system,            // the C library, the loader, the kernel, MPI, and code that has no name
  harness,           // the probe, or a library that runs benchmarks
  generated,
};

/// A source-level function. Its inlined copies, clones, cold parts and constructor twins are all this one,
/// in the timed and the instrumented variant alike.
struct Function {
  std::string name;       // shortened for reading; two functions may share it
  std::string full_name;  // demangled
  std::string file;       // of its definition; empty if not known
  std::uint32_t line = 0;
  std::string module;  // the file name of a binary that holds it
  Origin origin = Origin::system;
  std::string domain;  // of generated code
  std::optional<std::uint64_t> guest_address;
};

}  // namespace cppbench::symbols
