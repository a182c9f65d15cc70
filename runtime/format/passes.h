#pragma once

#include <stdint.h>

namespace cppbench::format {

/// What a run of the program is for.
enum class Pass : uint8_t {
  none,  // the program was started by hand
  timing,
#define PASS(name, in_all, help) name,
#include "format/passes.def"
#undef PASS
};

struct PassRow {
  Pass pass;
  const char* name;
  bool in_all;
  const char* help;
};

/// The passes of a profile.
inline constexpr PassRow kProfilePasses[] = {
#define PASS(name, in_all, help) {Pass::name, #name, in_all, help},
#include "format/passes.def"
#undef PASS
};

/// Empty for a pass that is no part of a profile.
constexpr const char* pass_name(Pass pass) {
  for (const PassRow& row : kProfilePasses) {
    if (row.pass == pass) return row.name;
  }
  return "";
}

}  // namespace cppbench::format
