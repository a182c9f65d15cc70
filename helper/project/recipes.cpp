#include "project/recipes.h"

#include <algorithm>

#include "project/build_tool.h"
#include "project/chosen_options.h"
#include "project/paths.h"
#include "project/word_files.h"
#include "support/installation.h"

namespace cppbench::project {
namespace {

Recipe recipe_with(const UserTree& user, const Wiring& wiring, Cache options, const Manifest& manifest) {
  Recipe recipe{wiring, std::move(options), fetched_sources(user)};
  const fs::path our_module = installation::resource("cmake");
  for (const std::string& folder : manifest.all("source folder")) {
    const fs::path real = real_path(folder);
    if (!is_inside(real, user.top) && !is_inside(real, user.real_build) && !is_inside(our_module, real))
      recipe.outside_sources.push_back(real);
  }
  return recipe;
}

bool differs_in_cmake_code(const Sources& sources) {
  return std::ranges::any_of(sources.differing, [](const fs::path& path) {
    return path.filename() == "CMakeLists.txt" || path.extension() == ".cmake" || fs::is_directory(path);
  });
}

/// The downloads that a tree has to fetch for itself, because it asks for another version than the user's
/// tree has. Only a configure tells, so they are remembered for as long as the reason holds.
class OwnDownloads {
 public:
  OwnDownloads(const VariantTree& tree, const Manifest& users_manifest, const Downloads& offered)
      : file_(tree.mirror().root().native() + ".downloads"),
        users_manifest_(users_manifest),
        offered_(offered) {
    const auto& revision = tree.mirror().sources().revision;
    occasion_ = revision ? revision->commit : "";
    for (const auto& [variable, folder] : offered) occasion_ += users_manifest.first(variable).value_or("");
    names_ = read_words(file_);
    if (names_.empty() || names_.front() != occasion_) names_ = {occasion_};
  }

  Downloads shared() const {
    Downloads downloads = offered_;
    for (const std::string& name : names_) downloads.erase(name);
    return downloads;
  }

  /// Stops sharing those that the tree declares otherwise, or all if it has no manifest. Returns whether
  /// there were any.
  bool learn_from(const Manifest* manifest) {
    const std::size_t known = names_.size();
    for (const auto& [variable, folder] : shared()) {
      if (manifest == nullptr || manifest->first(variable) != users_manifest_.first(variable))
        names_.push_back(variable);
    }
    return names_.size() > known;
  }

  void remember() const { write_words(file_, names_); }

 private:
  fs::path file_;
  const Manifest& users_manifest_;
  Downloads offered_;
  std::string occasion_;
  std::vector<std::string> names_;  // after the occasion
};

}  // namespace

void prepare_candidate(VariantTree& tree, const Wiring& wiring, const Manifest& users_manifest) {
  Recipe recipe = recipe_with(tree.user(), wiring, inheritable_cache(tree.user()), users_manifest);
  // What a tree that is out of date has fetched may be out of date too.
  if (tree.user().is_current) return tree.prepare(recipe);
  OwnDownloads own(tree, users_manifest, recipe.downloads);
  do {
    recipe.downloads = own.shared();
    tree.prepare(recipe);
  } while (own.learn_from(&tree.manifest()));
  own.remember();
}

void prepare_baseline(VariantTree& tree, const Wiring& wiring, const Manifest& candidates_manifest) {
  Recipe recipe = recipe_with(tree.user(), wiring, {}, candidates_manifest);
  ChosenOptions chosen(tree.user(), recipe);
  OwnDownloads own(tree, candidates_manifest, recipe.downloads);
  const bool is_other_code = differs_in_cmake_code(tree.mirror().sources());
  recipe.inherits_compilers = !is_other_code;
  for (bool is_settled = false; !is_settled;) {
    recipe.options = chosen.options();
    if (is_other_code) forget_own_checks(recipe.options);
    recipe.downloads = own.shared();
    try {
      tree.prepare(recipe);
      is_settled =
          !(chosen.may_lack_one(tree, recipe) && chosen.complete()) && !own.learn_from(&tree.manifest());
    } catch (const BuildFailure& failure) {
      if (failure.was_killed() || (!chosen.complete() && !own.learn_from(nullptr))) throw;
    }
  }
  own.remember();
}

}  // namespace cppbench::project
