#include "project/chosen_options.h"

#include <algorithm>
#include <set>
#include <utility>

#include "project/build_tool.h"
#include "project/word_files.h"
#include "support/user_paths.h"

namespace cppbench::project {
namespace {

// One option may bring out another, which needs a trial of its own.
constexpr int kMostTrials = 6;

fs::path found_options_file(const UserTree& user) { return user.place / "chosen-options"; }

}  // namespace

ChosenOptions::ChosenOptions(const UserTree& user, Recipe recipe)
    : user_(user),
      recipe_(std::move(recipe)),
      occasion_(fingerprint(cache_script(inheritable_cache(user)) +
                            std::to_string(time_of_last_configure(user.build).time_since_epoch().count()))) {
  const std::vector<std::string> words = read_words(found_options_file(user));
  is_complete_ = !words.empty() && words.front() == occasion_;
  if (is_complete_) found_.assign(words.begin() + 1, words.end());
}

Cache ChosenOptions::options() const {
  Cache options = options_known_as_chosen(user_);
  for (const std::string& name : found_) options[name] = user_.cache.at(name);
  return options;
}

ChosenOptions::Differences ChosenOptions::compare_with_users(const VariantTree& tree,
                                                             const Recipe& recipe) const {
  // The user's values as the tree would have them, and our own in place of those that we override.
  Recipe users_recipe = recipe;
  users_recipe.options = inheritable_cache(user_);
  const Cache expected = tree.given_cache(users_recipe);
  const Cache actual = read_cache(tree.build_folder());
  const Cache overridden = nested_tree_settings();
  Differences differences;
  for (const auto& [name, entry] : users_recipe.options) {
    if (entry.type == "INTERNAL" || overridden.contains(name)) continue;
    const auto found = actual.find(name);
    if (found == actual.end()) {
      // An empty entry changes nothing, and FetchContent declares some for each download.
      if (!entry.value.empty() && !name.starts_with("FETCHCONTENT_")) differences.absent.push_back(name);
    } else if (with_users_paths(found->second.value) != with_users_paths(expected.at(name).value)) {
      differences.other_value.push_back(name);
    }
  }
  return differences;
}

bool ChosenOptions::may_lack_one(const VariantTree& tree, const Recipe& recipe) const {
  if (is_complete_) return false;
  const Differences differences = compare_with_users(tree, recipe);
  return !differences.other_value.empty() || !differences.absent.empty();
}

bool ChosenOptions::complete() {
  if (std::exchange(is_complete_, true)) return false;
  VariantTree tree(user_, candidate_sources(user_), "defaults", "the project's defaults");
  find_by_trial(tree);
  tree.mirror().discard();
  std::vector<std::string> words{occasion_};
  words.insert(words.end(), found_.begin(), found_.end());
  write_words(found_options_file(user_), words);
  return !found_.empty();
}

void ChosenOptions::find_by_trial(VariantTree& tree) {
  std::set<std::string> forced;  // by the project, whatever it is given
  for (int trial = 0; trial < kMostTrials; ++trial) {
    recipe_.options = options();
    bool has_configured = true;
    try {
      tree.prepare(recipe_);
    } catch (const BuildFailure& failure) {
      if (failure.was_killed()) throw;
      has_configured = false;  // for want of an option, perhaps; the cache is written all the same
    }

    auto [other_value, absent] = compare_with_users(tree, recipe_);
    std::erase_if(other_value, [&](const std::string& name) { return forced.contains(name); });
    for (const std::string& name : other_value) {
      if (std::erase(found_, name) == 0) {
        found_.push_back(name);
      } else {
        forced.insert(name);
      }
    }
    if (!other_value.empty()) continue;
    // The project does not declare these, so the user did.
    found_.insert(found_.end(), absent.begin(), absent.end());
    if (has_configured || absent.empty()) return;
  }
}

}  // namespace cppbench::project
