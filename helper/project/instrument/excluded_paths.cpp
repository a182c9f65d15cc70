#include "project/instrument/excluded_paths.h"

#include <algorithm>

namespace cppbench::project {
namespace {

fs::path one_spelling(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::current_path() / path, error);
  if (error) resolved = path.lexically_normal();
  return resolved.has_filename() ? resolved : resolved.parent_path();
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
  return std::ranges::any_of(paths_, [&](const fs::path& path) {
    return std::mismatch(path.begin(), path.end(), resolved.begin(), resolved.end()).first == path.end();
  });
}

}  // namespace cppbench::project
