#pragma once

#include <functional>
#include <string>
#include <vector>

#include "report/outcome.h"

namespace cppbench::report {

/// Markdown that says why the gate in a folder failed; empty if the folder does not tell.
using Explain = std::function<std::string(const fs::path& folder)>;

/// One table of outcomes from any number of machines, and under it what the gates found.
std::string combined_summary(const std::vector<Outcome>& outcomes, const Explain& explain);

}  // namespace cppbench::report
