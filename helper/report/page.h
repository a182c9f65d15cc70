#pragma once

#include <string_view>

#include "report/folder_update.h"

namespace cppbench::report {

/// Stages report.html, drawn from the files that the folder will hold.
void stage_page(const FolderUpdate& update);

/// Writes a page that holds the profile of the folder `after` against that of `before`. `diff` is the text
/// of their diff.json.
void write_diff_page(const fs::path& before, const fs::path& after, std::string_view diff,
                     const fs::path& page);

/// Writes index.html, which lists the report folders beside it. Returns its path.
fs::path write_index_page(const fs::path& reports);

}  // namespace cppbench::report
