#include "project/variant_tree.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iterator>

#include "project/build_tool.h"
#include "project/build_world.h"
#include "project/copy/private_place.h"
#include "project/neighbours.h"
#include "project/paths.h"
#include "project/word_files.h"
#include "support/installation.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

const std::string& this_process() {
  static const std::string name =
      fmt::format("{} {}", getpid(), std::chrono::system_clock::now().time_since_epoch().count());
  return name;
}

/// It lies beside the mirror, since it is needed to make that afresh.
fs::path product_list(const fs::path& mirror) { return mirror.native() + ".products"; }

}  // namespace

std::string kind_name(VariantKind kind) { return kind == VariantKind::timed ? "timed" : "instrumented"; }

std::string Wiring::folder_name() const {
  if (uncounted == Exclusions{}) return kind_name(kind);
  return kind_name(kind) + '-' +
         fingerprint(join(uncounted.targets, ";") + join(uncounted.paths, ";")).substr(0, 8);
}

VariantTree::VariantTree(const UserTree& user, Sources sources, const std::string& folder_name,
                         std::string subject)
    : user_(user),
      mirror_(user, std::move(sources), folder_name),
      subject_(std::move(subject)),
      configuration_(variant_configuration(user)),
      build_(mirror_.of(user.real_build)) {}

std::set<std::string> VariantTree::extra_sources(const Recipe& recipe) const {
  std::set<std::string> extras(recipe.outside_sources.begin(), recipe.outside_sources.end());
  for (const auto& [variable, folder] : recipe.downloads) extras.insert(folder);
  for (const fs::path& script : fetched_scripts(user_)) extras.insert(script);
  if (!mirror_.sources().revision) {
    if (user_.repository) extras.insert(user_.repository->git_folder);
    return extras;
  }

  // No revision has what git does not track. Where the user names such a thing, it is meant for every
  // revision.
  std::vector<std::string> texts = user_.record.environment;
  std::erase_if(texts, is_about_the_command);
  for (const auto& [name, entry] : recipe.options) texts.push_back(entry.value);
  for (const std::string& text : texts) {
    for (fs::path path : mirror_.relocation_of_inputs().paths_in(text)) {
      if (!is_inside(path, user_.top)) continue;
      while (!user_.tracked.holds(path) && !user_.tracked.holds(path.parent_path()))
        path = path.parent_path();
      if (!user_.tracked.holds(path) && fs::exists(path) && path.filename() != ".git") extras.insert(path);
    }
  }
  // The user's toolchain holds for a revision from before its file was added.
  if (const fs::path file = user_.value("CMAKE_TOOLCHAIN_FILE");
      file.is_absolute() && is_inside(real_path(file), user_.top) &&
      !is_inside(real_path(file), user_.real_build))
    extras.insert(real_path(file));
  return extras;
}

Cache VariantTree::wiring_variables(const Wiring& wiring) const {
  // GCC knows a file by the path that it read, and Clang by the one in its debug information.
  std::vector<std::string> excluded_paths = wiring.uncounted.paths;
  for (const std::string& path : wiring.uncounted.paths)
    excluded_paths.push_back(mirror_.of(real_path(path)));
  const std::map<std::string, std::string> values{
      {"CMAKE_PROJECT_INCLUDE", installation::resource("cmake/modules/Variant.cmake")},
      {"CPPBENCH_HELPER", installation::helper()},
      {"_CPPBENCH_VARIANT", kind_name(wiring.kind)},
      {"_CPPBENCH_CONFIGURATION", configuration_.name},
      {"_CPPBENCH_EXECUTABLES", join(wiring.executables, ";")},
      {"_CPPBENCH_BENCHMARKS", join(wiring.benchmarks, ";")},
      {"_CPPBENCH_EXCLUDE_TARGETS", join(wiring.uncounted.targets, ";")},
      {"_CPPBENCH_EXCLUDE_PATHS", join(excluded_paths, ";")},
      {"_CPPBENCH_ROOT", mirror_.root()}};
  Cache variables;
  for (const auto& [name, value] : values) variables[name] = {"INTERNAL", value};
  return variables;
}

Cache VariantTree::given_cache(const Recipe& recipe) const {
  Cache options = recipe.options;
  if (configuration_.borrows_release_flags) borrow_release_flags(options, user_.cache);
  options = relocated_cache(std::move(options), user_, mirror_.relocation_of_inputs());
  Cache cache = wiring_variables(recipe.wiring);
  cache["_CPPBENCH_USER_INCLUDE"] = {"INTERNAL", cache_value(options, "CMAKE_PROJECT_INCLUDE")};
  for (const auto& [variable, folder] : recipe.downloads) cache[variable] = {"PATH", mirror_.of(folder)};
  cache.merge(options);
  return cache;
}

NestedTree VariantTree::nested(const Recipe& recipe, Confinement confinement) const {
  NestedTree::Plan plan{subject_,
                        mirror_.of(user_.real_source),
                        build_,
                        configuration_.name,
                        given_cache(recipe),
                        std::move(confinement)};
  if (recipe.inherits_compilers && user_.is_current)
    plan.inherited_compilers = mirror_.relocation_of_inputs();
  return {user_, std::move(plan)};
}

void VariantTree::configure(const Recipe& recipe, const Mirror::Content& content) {
  unlink_neighbours(mirror_.root());
  mirror_.update(content);
  const NestedTree tree = nested(recipe, mirror_.confinement());
  mirror_.guard([&] {
    if (!tree.is_configured()) return tree.configure();
    // The user has configured again, perhaps in another environment or for a glob to find other files.
    if (time_of_last_configure(user_.build) > time_of_last_configure(build_))
      fs::last_write_time(build_ / "CMakeCache.txt", fs::file_time_type::clock::now());
    tree.regenerate();
  });
  manifest_ = Manifest::of_project(build_);
  model_ = read_code_model(build_, configuration_.name);
  products_ = read_products(mirror_.root(), build_, model_);
}

std::set<std::string> VariantTree::products_among_users_files() const {
  std::set<std::string> paths;
  for (const auto& [path, product] : products_) {
    const bool is_in_build_tree = is_inside(path, user_.real_build) && user_.real_build != user_.real_source;
    // A generated file that is checked in spares the project its generator.
    if (!is_in_build_tree && !user_.tracked.holds(path)) paths.insert(path);
  }
  return paths;
}

// Only a configure tells which of the user's files are products, and the mirror must be made without them. So
// it is made with those of the last time, and again if that was wrong.
void VariantTree::prepare(const Recipe& recipe) {
  recipe_.reset();
  built_.clear();
  const fs::path list = product_list(mirror_.root());
  const fs::path candidates_list = product_list(candidate_sources(user_).folder / Wiring{}.folder_name());
  const std::vector<std::string> known = read_words(fs::exists(list) ? list : candidates_list);
  Mirror::Content content{extra_sources(recipe), {known.begin(), known.end()}};
  if (fs::exists(Manifest::project_file(build_)))
    content.built_once = Manifest(read_file(Manifest::project_file(build_))).all("external source");

  try {
    configure(recipe, content);
  } catch (const BuildFailure&) {
    if (content.products.empty()) throw;
    content.products.clear();  // one of them may have become a source
    mirror_.discard();
    configure(recipe, content);
  }
  if (std::set<std::string> found = products_among_users_files(); found != content.products) {
    content.products = std::move(found);
    if (!mirror_.update(content) || !mirror_.changed().empty()) {
      if (fs::exists(build_)) mirror_.discard();
      configure(recipe, content);
    }
  }
  write_words(list, {content.products.begin(), content.products.end()});
  write_file(notes_of(mirror_.root()) / "prepared-by", this_process());
  recipe_ = recipe;
}

bool VariantTree::is_prepared(const Wiring& wiring) const {
  const fs::path note = notes_of(mirror_.root()) / "prepared-by";
  return recipe_ && recipe_->wiring == wiring && fs::exists(note) && read_file(note) == this_process();
}

Wiring VariantTree::last_wiring() const {
  const Cache cache = read_cache(build_);
  return {.executables = split(cache_value(cache, "_CPPBENCH_EXECUTABLES"), ';'),
          .benchmarks = split(cache_value(cache, "_CPPBENCH_BENCHMARKS"), ';')};
}

void VariantTree::run_build(const std::vector<std::string>& targets) {
  Confinement confinement = mirror_.confinement();
  const std::vector<std::string> closure = names_of(model_.closure(targets));
  for (const auto& [path, product] : products_) {
    if (is_inside(product.file, mirror_.root())) continue;
    // Make would take the user's file for up to date.
    confinement.unreadable.push_back(path);
    if (std::ranges::find(closure, product.target) == closure.end()) continue;
    fail("{} would overwrite {}, which {} makes. Let the project make it below its source or build folder.",
         subject_, path.string(), product.target);
  }
  unlink_neighbours(mirror_.root());
  nested(*recipe_, std::move(confinement)).build(targets);
  built_.insert(closure.begin(), closure.end());
}

void VariantTree::build(const std::vector<std::string>& targets) {
  if (std::ranges::all_of(targets, [&](const std::string& name) { return built_.contains(name); })) return;
  mirror_.guard([&] { run_build(targets); });
}

bool VariantTree::try_to_build(const std::vector<std::string>& targets) {
  bool is_built =
      std::ranges::all_of(targets, [&](const std::string& name) { return built_.contains(name); });
  if (is_built) return true;
  mirror_.guard([&] {
    try {
      run_build(targets);
      is_built = true;
    } catch (const BuildFailure& failure) {
      if (failure.was_killed()) throw;
    } catch (const Error&) {
      // It would write to the user's files, and was not started.
    }
  });
  return is_built;
}

}  // namespace cppbench::project
