#include "project/instrument/excluded_paths.h"

#include <algorithm>

#include "project/paths.h"

namespace cppbench::project {
namespace {

fs::path one_spelling(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::current_path() / path, error);
  return tidy(error ? path : resolved);
}

}  // namespace

ExcludedPaths::ExcludedPaths(std::vector<std::string>& command) {
  constexpr std::string_view kOption = "-DCPPBENCH_EXCLUDED_PATH=";
  std::erase_if(command, [&](const std::string& word) {
    if (word.starts_with(kOption)) paths_.push_back(one_spelling(word.substr(kOption.size())));
    return word.starts_with(kOption);
  });
}

bool ExcludedPaths::holds(const fs::path& file) const {
  const fs::path resolved = one_spelling(file);
  return std::ranges::any_of(paths_, [&](const fs::path& path) { return is_inside(resolved, path); });
}

}  // namespace cppbench::project
