#pragma once

#include <string>

#include "support/files.h"

namespace cppbench::report {

/// An ES module and all that it imports as one script, each module in a scope of its own. It reads the forms
/// that eslint holds the page's source to: `import { a, b } from "./file.js";` and `export` before a
/// function, class or const, both at the start of a line, and no cycles.
std::string bundle_script(const fs::path& entry);

/// A style sheet with each `@import "file.css";` line replaced by that file.
std::string bundle_styles(const fs::path& entry);

}  // namespace cppbench::report
