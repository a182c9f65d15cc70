#pragma once

#include <optional>

#include "support/files.h"

/// Path arithmetic that does not touch the disk.
namespace cppbench::project {

/// Without dots and without a slash at the end.
fs::path tidy(const fs::path& path);

bool is_inside(const fs::path& path, const fs::path& folder);

/// `path` with its leading `from` replaced by `to`, if it is inside `from`.
std::optional<fs::path> moved(const fs::path& path, const fs::path& from, const fs::path& to);

fs::path common_ancestor(const fs::path& first, const fs::path& second);

}  // namespace cppbench::project
