#include "project/paths.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace cppbench::project {

fs::path tidy(const fs::path& path) {
  fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

fs::path real_path(const fs::path& path) {
  const fs::path absolute = path.is_absolute() ? path : fs::current_path() / path;
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(absolute, error);
  return tidy(error ? absolute : resolved);
}

bool is_name_letter(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || code >= 0x80 ||
         std::string_view("._-+~").find(letter) != std::string_view::npos;
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path inner = tidy(path);
  const fs::path outer = tidy(folder);
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

std::optional<fs::path> moved(const fs::path& path, const fs::path& from, const fs::path& to) {
  if (!is_inside(path, from)) return std::nullopt;
  return tidy(to / tidy(path).lexically_relative(tidy(from)));
}

fs::path common_ancestor(const fs::path& first, const fs::path& second) {
  fs::path ancestor = tidy(first);
  while (!is_inside(second, ancestor) && ancestor.has_relative_path()) ancestor = ancestor.parent_path();
  return ancestor;
}

}  // namespace cppbench::project
