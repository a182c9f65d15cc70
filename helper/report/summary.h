#pragma once

#include <string>
#include <string_view>

#include "report/outcome.h"

/// The parts of a report's summary.md.
namespace cppbench::report {

/// The failure of the last run, if it failed, and then the timing.
std::string timing_markdown(const Outcome& outcome);

/// `has_heading` is false if no timing stands above it to name the benchmark.
std::string profile_markdown(const analysis::Profile& profile, const Validity& validity, bool has_heading);

/// `subject` is what could not run: a benchmark's name, or "The profile of foo".
std::string failure_markdown(std::string_view subject, const Failure& failure);
/// The message in such a text.
std::string message_of_failure_markdown(std::string_view markdown);

/// Appends to the file that GITHUB_STEP_SUMMARY names, where it is set. Trouble with it is only a warning.
void append_step_summary(std::string_view markdown);

}  // namespace cppbench::report
