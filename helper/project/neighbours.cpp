#include "project/neighbours.h"

#include <algorithm>
#include <map>

#include "project/binary_facts.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

using LinkTargets = std::map<fs::path, fs::path>;

fs::path link_list(const fs::path& root) { return root / ".cppbench-links"; }

/// Sources are left out because a project that globs recursively would find them twice.
bool belongs_to_the_build(const fs::path& path) {
  static const std::set<fs::path> names{".git", ".cmake", "CMakeFiles", "CMakeLists.txt"};
  static const std::set<fs::path> extensions{".a", ".o", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".ninja"};
  return names.contains(path.filename()) || extensions.contains(path.extension());
}

bool is_project_binary(const fs::path& path, const std::set<std::string>& stems) {
  const std::string name = path.filename();
  return std::any_of(stems.begin(), stems.end(), [&](auto& stem) { return name.starts_with(stem); }) &&
         is_elf_file(path);
}

void plan_links(const Neighbourhood& neighbourhood, const fs::path& original, const fs::path& copy,
                LinkTargets& links) {
  if (original == neighbourhood.workspace || links.contains(copy)) return;
  const fs::file_status present = fs::symlink_status(copy);
  if (!fs::exists(present)) {
    if (fs::exists(original) && !is_project_binary(original, neighbourhood.binary_stems))
      links[copy] = original;
    return;
  }
  if (!fs::is_directory(present)) return;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(original, unreadable)) {
    if (belongs_to_the_build(entry.path())) continue;
    fs::path name = entry.path().filename();
    if (name == neighbourhood.user_configuration) name = neighbourhood.variant_configuration;
    plan_links(neighbourhood, entry.path(), copy / name, links);
  }
}

}  // namespace

void link_neighbours(const Neighbourhood& neighbourhood) {
  unlink_neighbours(neighbourhood.root);
  LinkTargets links;
  for (const auto& [original, copy] : neighbourhood.mirrors) {
    fs::create_directories(copy.parent_path());
    plan_links(neighbourhood, original, copy, links);
  }
  // The list comes first, so that a killed run leaves no link that the next does not know.
  std::string list;
  for (const auto& link : links) list += link.first.string() + '\0';
  write_file(link_list(neighbourhood.root), list);
  for (const auto& [link, original] : links) fs::create_symlink(original, link);
}

void unlink_neighbours(const fs::path& root) {
  if (!fs::exists(link_list(root))) return;
  for (const std::string& link : split(read_file(link_list(root)), '\0')) {
    // A tree that was copied lists the links of the tree that it came from.
    if (link.starts_with(root.string()) && fs::is_symlink(link)) fs::remove(link);
  }
  fs::remove(link_list(root));
}

}  // namespace cppbench::project
