#pragma once

#include <string_view>

#include "symbols/function.h"

namespace cppbench::symbols {

/// What tells whose code a function is.
struct OriginClues {
  std::string_view name;  // shortened
  std::string_view file;  // empty if not known
  std::string_view module_path;
  bool in_source_roots = false;
};

Origin origin_of(const OriginClues& clues);

/// The kernel, the loader, and the C and C++ libraries.
bool is_platform_module(std::string_view path);

/// A library of MPICH or Open MPI, or one that carries their messages.
bool is_mpi_module(std::string_view path);

}  // namespace cppbench::symbols
