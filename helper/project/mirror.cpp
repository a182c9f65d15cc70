#include "project/mirror.h"

#include <algorithm>
#include <iterator>

#include "project/build_tool.h"
#include "project/build_world.h"
#include "project/copy/harness_headers.h"
#include "project/copy/private_place.h"
#include "project/copy/source_copy.h"
#include "project/nested_tree.h"
#include "project/paths.h"
#include "project/word_files.h"
#include "support/console.h"
#include "support/installation.h"
#include "support/user_paths.h"

namespace cppbench::project {
namespace {

/// They may lie in the user's repository, but every side must be built with the ones that are running.
std::vector<fs::path> our_own_files() {
  return {installation::helper(), installation::resource("cmake"), installation::resource("runtime")};
}

}  // namespace

Mirror::Mirror(const UserTree& user, Sources sources, const std::string& name)
    : user_(user), sources_(std::move(sources)), root_(sources_.folder / name), notes_(notes_of(root_)) {
  learn_mirror(root_);
  plan_relocation({});
}

fs::path Mirror::of(const fs::path& users_path) const { return mirrored(root_, users_path); }

bool Mirror::is_outside(const fs::path& path) const {
  return !is_inside(path, user_.top) && !is_inside(path, user_.real_build);
}

void Mirror::plan_relocation(const Content& content) {
  relocation_ = Relocation(root_);
  for (const fs::path product : content.products) {
    if (!is_outside(product)) continue;
    relocation_.move_exactly(product);
    relocation_.move_exactly(product.parent_path());
  }
  for (const std::string& extra : content.extras) {
    if (is_outside(extra)) relocation_.move_folder(extra);
  }
  // If the source folder is spelled through a link, the repository's top most likely is too.
  const fs::path spelled_top = tidy(user_.source / user_.top.lexically_relative(user_.real_source));
  for (const fs::path& folder :
       {real_path(spelled_top) == user_.top ? spelled_top : user_.top, user_.source, user_.build})
    relocation_.move_folder(folder);
  relocation_.keep(user_.workspace());
  for (const fs::path& kept : our_own_files()) relocation_.keep(kept);
  for (const fs::path& cache : shared_caches(user_)) {
    if (!is_inside(user_.top, cache)) relocation_.keep(cache);
  }
  inputs_ = relocation_;
  if (user_.real_build != user_.real_source) inputs_.keep(user_.build);
}

CopyPlan Mirror::plan_copy(const Content& content) const {
  CopyPlan plan{.left_out = content.products};
  plan.left_out.insert(user_.real_build == user_.real_source ? user_.real_build / "cppbench"
                                                             : user_.real_build);
  for (const fs::path& cache : shared_caches(user_)) {
    if (cache != user_.top && is_inside(cache, user_.top)) plan.left_out.insert(cache);
  }
  if (sources_.revision) {
    plan.left_out.insert(user_.top);
    const std::vector<std::string> extras = read_words(notes_ / "extras");
    plan.copied = {extras.begin(), extras.end()};
  } else {
    plan.copied = content.extras;
    plan.copied.insert(user_.top);
  }
  return plan;
}

/// What cannot change without the mirror being made afresh.
std::vector<std::string> Mirror::identity(const Content& content) const {
  std::vector<std::string> words{sources_.revision ? sources_.revision->commit : "",
                                 toolchain_identity(user_), user_.real_source, user_.top, adapters_folder()};
  words.insert(words.end(), content.extras.begin(), content.extras.end());
  std::ranges::copy_if(content.products, std::back_inserter(words),
                       [&](auto& path) { return is_outside(path); });
  return words;
}

/// The step that went without a file counts as done, so only a fresh start would run it again.
bool Mirror::may_write_what_was_refused() const {
  const std::vector<Refusal> refusals = read_refusals(refusal_log());
  return std::ranges::any_of(user_.writable, [&](const std::string& folder) {
    return fs::is_directory(folder) && std::ranges::any_of(refusals, [&](const Refusal& refusal) {
             return is_inside(refusal.path, real_path(folder));
           });
  });
}

bool Mirror::can_go_on(const Content& content) const {
  const auto exists = [](const std::string& path) { return fs::exists(path); };
  return !fs::exists(notes_ / "unfinished") && fs::exists(root_) &&
         read_words(notes_ / "identity") == identity(content) &&
         std::ranges::none_of(read_words(notes_ / "lacking-submodules"), exists) &&
         !may_write_what_was_refused();
}

bool Mirror::update(const Content& content) {
  plan_relocation(content);
  bool goes_on = can_go_on(content);
  guard([&] {
    goes_on =
        goes_on && copy_changes(content) && std::ranges::none_of(changed_, [&](const std::string& file) {
          return std::ranges::any_of(content.built_once,
                                     [&](auto& folder) { return is_inside(file, folder); });
        });
    if (goes_on) return;
    start_afresh(content);
    if (!copy_changes(content))
      fail("the sources changed while they were copied to {}", user_.place.string());
  });
  relocation_.save();
  return goes_on;
}

bool Mirror::copy_changes(const Content& content) {
  SourceCopy copy(inputs_, user_.tracked);
  const bool is_done = copy.update(plan_copy(content));
  changed_ = copy.changed();
  return is_done;
}

void Mirror::discard() const {
  fs::remove(notes_ / "identity");
  remove_built_folder(root_);
  fs::remove_all(notes_);
}

void Mirror::start_afresh(const Content& content) const {
  discard();
  write_file(notes_ / "unfinished", "");
  fs::create_directories(root_);
  if (sources_.revision) check_out_revision(content);
  write_words(notes_ / "identity", identity(content));
}

void Mirror::check_out_revision(const Content& content) const {
  console::status("Checking out " + sources_.revision->name);
  const std::vector<fs::path> lacking = check_out(*sources_.revision, of(user_.top));
  write_words(notes_ / "lacking-submodules", {lacking.begin(), lacking.end()});
  for (fs::recursive_directory_iterator entry(of(user_.top)), end; entry != end; ++entry) {
    if (entry->path().filename() == ".git") entry.disable_recursion_pending();
    relocate_file(entry->path(), inputs_);
  }
  std::vector<std::string> extras;
  std::ranges::copy_if(content.extras, std::back_inserter(extras), [&](const std::string& extra) {
    return !is_inside(extra, user_.top) || !fs::exists(of(extra)) ||
           (fs::is_directory(of(extra)) && fs::is_empty(of(extra)));
  });
  write_words(notes_ / "extras", extras);
}

void Mirror::guard(const std::function<void()>& work) const {
  write_file(notes_ / "unfinished", "");
  try {
    work();
  } catch (const BuildFailure& failure) {
    if (failure.ended_in_order()) fs::remove(notes_ / "unfinished");
    throw;
  }
  fs::remove(notes_ / "unfinished");
}

Confinement Mirror::confinement() const {
  Confinement confinement = confine_to(user_, {root_, notes_, objects_of(user_.place)}, refusal_log());
  for (std::string& variable : confinement.environment) variable = inputs_.everywhere(variable);

  // A path that no relocation has caught then stops the baseline's build, instead of giving it the wrong
  // file.
  const std::vector<fs::path> ours = our_own_files();
  for (const std::string& path : sources_.differing) {
    const bool is_ours =
        std::ranges::any_of(ours, [&](auto& own) { return is_inside(own, path) || is_inside(path, own); });
    if (is_ours || have_same_content(path, of(path))) continue;
    std::error_code no_submodule;
    for (const auto& entry : fs::directory_iterator(path, no_submodule)) {
      if (entry.path().filename() != ".git") confinement.unreadable.push_back(entry.path());
    }
    if (no_submodule) confinement.unreadable.push_back(path);
  }
  return confinement;
}

}  // namespace cppbench::project
