#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "recording/events.h"

namespace cppbench::symbols {

/// The addresses are the executable's own.
struct DetourRequest {
  std::uint8_t function = 0;  // its index in format::heap::kFunctions
  std::uint64_t entry = 0;
  std::string_view code;    // of the whole function
  std::uint64_t limit = 0;  // where the next function begins
  std::uint64_t room = 0;
  std::uint64_t thunk = 0;
};

/// The machine code that format/heap_plan.h describes.
struct DetourCode {
  std::string jump;
  std::string room;
};

/// Nothing on a 32-bit machine, or if the function begins with something that cannot be moved.
std::optional<DetourCode> assemble_detour(recording::Architecture architecture, const DetourRequest& request);

}  // namespace cppbench::symbols
