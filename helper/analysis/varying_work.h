#pragma once

#include <optional>

#include "analysis/counted_calls.h"
#include "analysis/profile.h"

namespace cppbench::analysis {

/// Holds the profile's calls against those of a second counted run, which made `iterations` of a case.
/// If a function that matters was called more or less often, the sampled runs did yet another amount of work,
/// and their time must not be divided by these calls. The warning then names that function.
///
/// `slowdown` is the CPU time of the first counted run over that of a plain one.
std::optional<Warning> find_varying_work(const Profile& profile, const CountedCalls& recount,
                                         double iterations, double slowdown);

/// What can be told of that without a second run.
std::optional<Warning> find_work_to_deadline(const Profile& profile, double slowdown);

}  // namespace cppbench::analysis
