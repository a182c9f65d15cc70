#pragma once

#include <optional>
#include <string>

#include "format/heap_plan.h"
#include "support/files.h"

namespace cppbench::symbols {

/// How the heap pass gets between one executable and its allocator.
struct Interception {
  format::heap::Plan plan{};
  /// Why the program's own operator new cannot be watched. The counts then hold only if it hands each request
  /// on to malloc, which the probe finds out.
  std::optional<std::string> unwatched_new;

  /// As NAME=value.
  std::string probe_setting() const;
};

/// Fails, with the reason, if the executable has an allocator in it that cannot be watched.
Interception plan_interception(const fs::path& executable);

/// Whether a function of this short name is one of those that the pass intercepts.
bool is_allocator_function(std::string_view name);

}  // namespace cppbench::symbols
