#pragma once

#include <string>

#include "project/copy/relocation.h"
#include "project/user_tree.h"

namespace cppbench::project {

/// The options in the user's cache, and the packages and tools that the user's configure found.
Cache inheritable_cache(const UserTree& user);

/// The part of that which is certainly no default of the project's: what the user gave on a command line or
/// in a preset, the toolchain, and facts about this machine.
Cache options_known_as_chosen(const UserTree& user);

/// Drops the results of checks whose source the project wrote, since another revision may ask something else.
void forget_own_checks(Cache& cache);

/// Leads the values into a mirror. `inputs` keeps paths into the user's build tree. Those move too, unless
/// they name what a package manager installed there.
Cache relocated_cache(Cache cache, const UserTree& user, const Relocation& inputs);

/// What keeps any tree of ours from installing or registering packages.
Cache nested_tree_settings();

/// The configuration that a variant builds.
struct VariantConfiguration {
  std::string name;
  /// Debug, with the flags of Release: the project's packages exist for no other configuration.
  bool borrows_release_flags = false;
};

VariantConfiguration variant_configuration(const UserTree& user);
void borrow_release_flags(Cache& cache, const Cache& users_cache);

}  // namespace cppbench::project
