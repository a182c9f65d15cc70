#pragma once

#include <string>
#include <vector>

#include "project/variant_tree.h"

/// What a program needs at run time without its target saying so. A variant builds these for itself, or it
/// would find nothing, or the user's stale ones.
namespace cppbench::project {

/// The executables among `names`, and the libraries that any of those targets needs at run time.
std::vector<const Target*> running_binaries(const CodeModel& model, const std::vector<std::string>& names);

/// More targets that the program may load, start or read the files of. `names` are built, and begin with the
/// executable.
std::vector<std::string> find_companions(const VariantTree& tree, const std::vector<std::string>& names,
                                         const Invocation& invocation);

/// Fails if a binary holds the path of one of these files of the user's, where no relocation has reached it.
void reject_fixed_paths(const std::vector<const Target*>& binaries,
                        const std::vector<std::string>& users_files);

}  // namespace cppbench::project
