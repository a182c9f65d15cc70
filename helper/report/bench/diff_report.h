#pragma once

#include <string>
#include <vector>

#include "analysis/profile_diff.h"
#include "report/bench/grid.h"
#include "support/files.h"

namespace cppbench::report {

std::string diff_json_text(const analysis::ProfileDiff& diff);
analysis::ProfileDiff read_diff_json(const fs::path& file);

/// `counts_follow` leaves the calls unmentioned.
std::string diff_for_terminal(const analysis::ProfileDiff& diff, bool counts_follow = false);
/// The changes in calls alone, for a terminal that has the others already.
std::string call_changes_for_terminal(const analysis::ProfileDiff& diff);
std::string diff_for_markdown(const analysis::ProfileDiff& diff);

}  // namespace cppbench::report
