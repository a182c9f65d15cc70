#pragma once

#include <string>

#include "analysis/profile.h"

/// Why a profile's program is slow. Each is empty where the profile has nothing to say.
namespace cppbench::report {

std::string findings_for_terminal(const analysis::Profile& profile);
std::string findings_for_markdown(const analysis::Profile& profile);

/// The simulation's totals, and the functions that lead in them.
std::string simulation_for_terminal(const analysis::Profile& profile);

}  // namespace cppbench::report
