#pragma once

#include <string>
#include <vector>

#include "project/variant_tree.h"

namespace cppbench::project {

/// The options that the user chose, as opposed to the project's defaults. A cache does not tell them apart.
/// Those from a command line or a preset are on record. Any other, as from ccmake, shows only when the
/// working tree is configured without it. That takes time, so it is done only where it could matter.
class ChosenOptions {
 public:
  /// `recipe` is for that configure, apart from its options.
  ChosenOptions(const UserTree& user, Recipe recipe);

  Cache options() const;

  /// Whether a tree that was prepared with options() came out with another value than the user's tree has.
  bool may_lack_one(const VariantTree& tree, const Recipe& recipe) const;

  /// Finds the options that are not on record, unless that has been done. Returns whether there were any.
  bool complete();

 private:
  struct Differences {
    std::vector<std::string> other_value;
    std::vector<std::string> absent;
  };

  Differences compare_with_users(const VariantTree& tree, const Recipe& recipe) const;
  void find_by_trial(VariantTree& tree);

  const UserTree& user_;
  Recipe recipe_;
  std::string occasion_;  // changes with the user's cache
  bool is_complete_ = false;
  std::vector<std::string> found_;
};

}  // namespace cppbench::project
