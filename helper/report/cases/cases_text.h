#pragma once

#include <string>

#include "analysis/bench/suite.h"

/// A benchmark's cases as text. What changed comes first, and the rest is folded.
namespace cppbench::report {

/// "1 slower, 2 new, 197 same"; empty if the cases were only timed.
std::string changes_phrase(const analysis::Suite& suite);

/// The whole result in one line, without the benchmark's name.
std::string suite_phrase(const analysis::Suite& suite);

/// The first line carries the result.
std::string cases_for_terminal(const analysis::Suite& suite);

/// What stands under the headline.
std::string cases_for_markdown(const analysis::Suite& suite);

}  // namespace cppbench::report
