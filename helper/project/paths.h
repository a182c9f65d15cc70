#pragma once

#include <optional>

#include "support/files.h"

/// Path arithmetic. Only real_path() looks at the disk.
namespace cppbench::project {

/// Without dots and without a slash at the end.
fs::path tidy(const fs::path& path);

/// Absolute, with links resolved as far as the path exists.
fs::path real_path(const fs::path& path);

/// Whether it is a usual part of a file's name, as opposed to what stands between paths in a text.
bool is_name_letter(char letter);

bool is_inside(const fs::path& path, const fs::path& folder);

/// `path` with its leading `from` replaced by `to`, if it is inside `from`.
std::optional<fs::path> moved(const fs::path& path, const fs::path& from, const fs::path& to);

fs::path common_ancestor(const fs::path& first, const fs::path& second);

}  // namespace cppbench::project
