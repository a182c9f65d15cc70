#pragma once

#include <string>
#include <string_view>

/// A variant is built in a mirror: a private folder that holds a copy of the user's /a/b as <mirror>/a/b.
/// Compilers and programs speak of the copies, and the user wants to read about the originals.
namespace cppbench {

void learn_mirror(const std::string& mirror);

/// Replaces each path in a mirror that this process has learnt by the user's own.
std::string with_users_paths(std::string_view text);

}  // namespace cppbench
