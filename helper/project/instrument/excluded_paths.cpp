#include "project/instrument/excluded_paths.h"

#include <algorithm>

#include "project/paths.h"

namespace cppbench::project {

ExcludedPaths::ExcludedPaths(std::vector<std::string>& command) {
  std::erase_if(command, [&](const std::string& word) {
    if (word.starts_with(kOption)) paths_.push_back(real_path(word.substr(kOption.size())));
    return word.starts_with(kOption);
  });
}

bool ExcludedPaths::holds(const fs::path& file) const {
  const fs::path resolved = real_path(file);
  return std::ranges::any_of(paths_, [&](const fs::path& path) { return is_inside(resolved, path); });
}

}  // namespace cppbench::project
