#include "project/own_files.h"

#include <algorithm>

#include "project/binary_facts.h"
#include "project/copy/source_copy.h"
#include "project/paths.h"

namespace cppbench::project {

bool OwnFiles::is_private(const fs::path& copy) const {
  std::error_code no_path;
  return fs::exists(copy, no_path) && is_inside(real_path(copy), tree_.mirror().root());
}

bool OwnFiles::is_in_build_tree(const fs::path& path) const {
  return is_inside(path, tree_.user().real_build) && tree_.user().real_build != tree_.user().real_source;
}

/// The user's path may go through a folder for another configuration than the variant builds.
fs::path OwnFiles::counterpart(const fs::path& path) const {
  fs::path copy = tree_.mirror().of(path);
  fs::path renamed = tree_.mirror().root();
  for (const fs::path& name : path.relative_path())
    renamed /= name == tree_.user().configuration ? fs::path(tree_.model().configuration) : name;
  return !is_private(copy) && is_private(renamed) ? renamed : copy;
}

bool OwnFiles::is_other_data(const fs::path& path, const fs::path& copy) const {
  if (std::ranges::any_of(path.lexically_relative(tree_.user().top), [](const fs::path& name) {
        return name != ".." && name.native().starts_with('.');
      }))
    return false;
  return !is_for_building(path) && is_private(copy) && !is_elf_file(copy) && !have_same_content(path, copy);
}

bool OwnFiles::holds_generated_data(const fs::path& folder, const fs::path& copy) const {
  for (fs::recursive_directory_iterator entry(copy), end; entry != end; ++entry) {
    if (is_for_building(entry->path())) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && !entry->is_symlink() && !is_elf_file(*entry) &&
               !have_same_content(*moved(*entry, copy, folder), *entry)) {
      return true;
    }
  }
  return false;
}

bool OwnFiles::holds_own_file(const fs::path& folder, const fs::path& copy) const {
  // A source folder is not taken to mean the build tree inside it.
  const auto belongs = [&](const fs::path& file) {
    return is_inside(file, folder) && is_in_build_tree(file) == is_in_build_tree(folder);
  };
  for (const Target* target : companions_) {
    const fs::path file = moved(target->artifact, copy, folder).value_or("");
    if (!file.empty() && belongs(file)) return true;
  }
  if (is_in_build_tree(folder)) return holds_generated_data(folder, copy);
  const auto differs = [&](const fs::path& file) {
    return belongs(file) && is_other_data(file, tree_.mirror().of(file));
  };
  return std::ranges::any_of(tree_.products(),
                             [&](const auto& product) {
                               return !fs::is_directory(product.second.file) && differs(product.first);
                             }) ||
         std::ranges::any_of(tree_.mirror().sources().differing, differs);
}

std::optional<fs::path> OwnFiles::own_version(const fs::path& users_path) const {
  const fs::path path = real_path(users_path);
  if (is_inside(path, tree_.user().real_build / "cppbench")) return std::nullopt;
  // A library's name may be a link to its file, which the variant has too.
  fs::path copy = counterpart(real_path(tidy(users_path).parent_path()) / tidy(users_path).filename());
  if (!is_private(copy)) return std::nullopt;
  const bool is_own = fs::is_directory(copy) ? holds_own_file(path, real_path(copy))
                                             : is_in_build_tree(path) || tree_.products().contains(path) ||
                                                   !have_same_content(path, copy);
  return is_own ? std::optional(std::move(copy)) : std::nullopt;
}

bool OwnFiles::has_other_data_than_user() const {
  return std::ranges::any_of(tree_.mirror().sources().differing, [&](const fs::path& file) {
    return is_other_data(file, tree_.mirror().of(file));
  });
}

std::optional<fs::path> OwnFiles::folder_for(const fs::path& users_folder) const {
  fs::path copy = counterpart(real_path(users_folder));
  return is_private(copy) ? std::optional(std::move(copy)) : std::nullopt;
}

bool OwnFiles::is_revised(const fs::path& users_path) const {
  const std::vector<std::string>& differing = tree_.mirror().sources().differing;
  return std::ranges::find(differing, real_path(users_path).native()) != differing.end();
}

}  // namespace cppbench::project
