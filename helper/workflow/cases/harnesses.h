#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/variant.h"

namespace cppbench::workflow {

/// Where a program's cases come from.
struct CaseSource {
  std::string title;  // "Google Benchmark"
  /// For a program that is given no arguments, to reach the cases that a plain run leaves out.
  std::vector<std::string> arguments;
  /// Such a program is timed as a whole if it reaches no case. A harness that runs nothing is a mistake.
  bool is_optional = false;
};

/// Looks at the variant's files, and runs nothing. Fails if HARNESS names a harness that the program does not
/// use, and if the program uses one that the variant's adapter did not get hold of.
std::optional<CaseSource> find_case_source(const project::Variant& variant, project::Harness wanted);

/// What a program that is timed as a whole may do about its own time.
struct TimingTraits {
  std::optional<std::string> harness;  // the title of one that it has
  bool reads_clock = false;  // false proves nothing: clock_gettime and the cycle counter leave no trace
};

TimingTraits timing_traits(const project::Variant& variant);

}  // namespace cppbench::workflow
