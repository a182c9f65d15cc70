#pragma once

#include <optional>
#include <string>

#include "project/steps/compile_command.h"
#include "support/files.h"

/// Profile-guided optimisation. A compiler looks for a profile under the path of the object, and knows a
/// static function in it by the path of its source. Both were the user's when the profile was taken.
namespace cppbench::project {

bool is_profile_flag(const std::string& word);

/// If the step uses a profile, names the one that the user's own build uses, in a single flag that ends the
/// compiler's words. Returns whether there is one.
bool name_users_profile(CompileStep& step, const fs::path& mirror);

/// Compiles a step that name_users_profile() has accepted, under the user's names for its sources. Returns
/// the compiler's exit status.
int compile_guided(const CompileStep& step, const fs::path& mirror);

}  // namespace cppbench::project
