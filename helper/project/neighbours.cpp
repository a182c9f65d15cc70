#include "project/neighbours.h"

#include <algorithm>
#include <map>
#include <set>

#include "project/binary_facts.h"
#include "project/copy/private_place.h"
#include "project/paths.h"
#include "project/variant_tree.h"
#include "project/word_files.h"

namespace cppbench::project {
namespace {

fs::path link_list(const fs::path& mirror) { return notes_of(mirror) / "neighbours"; }

class LinkPlanner {
 public:
  explicit LinkPlanner(const VariantTree& tree) : tree_(tree) {
    for (const auto& [name, target] : tree.model().targets) {
      const std::string file = target.artifact.filename();
      if (!file.empty()) binary_stems_.insert(file.substr(0, file.find('.', 1)));
    }
  }

  const std::map<fs::path, fs::path>& links() const { return links_; }

  void add(const fs::path& original) {
    // Where a folder above it is missing too, that one is linked.
    fs::path top = original;
    while (!fs::exists(fs::symlink_status(tree_.mirror().of(top.parent_path())))) top = top.parent_path();
    const fs::path folder = tree_.mirror().of(top.parent_path());
    if (is_inside(real_path(folder), tree_.mirror().root())) add(top, folder / top.filename());
  }

  /// Links the file alone, and none of its neighbours.
  void add_file(const fs::path& original) {
    const fs::path copy = tree_.mirror().of(original);
    if (!is_inside(original, tree_.user().top) || !is_inside(real_path(copy), tree_.mirror().root())) return;
    const auto is_above = [&](const auto& link) { return is_inside(copy, link.first); };
    if (std::ranges::any_of(links_, is_above)) return;
    fs::create_directories(copy.parent_path());
    add(original, copy);
  }

 private:
  void add(const fs::path& original, const fs::path& copy) {
    const UserTree& user = tree_.user();
    if (original == user.real_build / "cppbench" || links_.contains(copy)) return;
    const fs::file_status present = fs::symlink_status(copy);
    std::error_code unreadable;
    if (!fs::exists(present) && fs::exists(original, unreadable) && !is_product(original))
      links_[copy] = original;
    if (!fs::is_directory(present)) return;
    for (const auto& entry : fs::directory_iterator(original, unreadable)) {
      fs::path name = entry.path().filename();
      if (name == "CMakeFiles" || name == ".cmake" || name == ".git" || name == "_deps") continue;
      if (user.multi_config() && name == user.configuration) name = tree_.configuration().name;
      add(entry.path(), copy / name);
    }
  }

  /// Another configuration may have built a binary of the project under a longer name.
  bool is_product(const fs::path& path) const {
    const std::string name = path.filename();
    return tree_.products().contains(path) ||
           (std::ranges::any_of(binary_stems_, [&](auto& stem) { return name.starts_with(stem); }) &&
            is_elf_file(path));
  }

  const VariantTree& tree_;
  std::set<std::string> binary_stems_;
  std::map<fs::path, fs::path> links_;
};

}  // namespace

void link_neighbours(const VariantTree& tree, const std::vector<fs::path>& named) {
  const UserTree& user = tree.user();
  const fs::path& mirror = tree.mirror().root();
  LinkPlanner planner(tree);
  if (!fs::exists(link_list(mirror))) {
    if (user.real_build != user.real_source) planner.add(user.real_build);
    // The candidate's copy has these already.
    if (tree.mirror().sources().revision) {
      for (const std::string& path : untracked_paths(user.top)) planner.add(path);
    }
  }
  for (const fs::path& path : named) {
    std::error_code no_file;
    if (fs::is_regular_file(path, no_file)) planner.add_file(real_path(path));
  }

  // The list comes first, so that a killed run leaves no link that the next does not know.
  std::vector<std::string> list = read_words(link_list(mirror));
  for (const auto& [link, original] : planner.links()) list.push_back(link);
  write_words(link_list(mirror), list);
  for (const auto& [link, original] : planner.links()) fs::create_symlink(original, link);
}

void unlink_neighbours(const fs::path& mirror) {
  for (const std::string& link : read_words(link_list(mirror))) {
    if (fs::is_symlink(link)) fs::remove(link);
  }
  fs::remove(link_list(mirror));
}

}  // namespace cppbench::project
