#pragma once

#include "workflow/cases/case.h"

/// What is doubtful about the timing of a case that is a whole process.
namespace cppbench::workflow {

/// By how much a side's first run must outlast its median one.
struct FirstRunExcess {
  double factor;
  double least_ns;
};
inline constexpr FirstRunExcess kFirstRunThatMayFillACache{3, 10e6};

/// The side whose first run took that long, if there is one.
std::optional<project::Side> slow_first_run(const Case& measured, FirstRunExcess excess);

/// Why the times are of a part of the work only: the program's forks went on after it.
std::optional<std::string> work_after_exit(const Case& measured);

/// What the runs of a case that has its result show by themselves. A first run is known to make `caches`.
Warnings doubts_about_runs(const Case& measured, const std::vector<fs::path>& caches);

/// Whether the program works until a deadline, so that its time says nothing of its code. One more run may be
/// made to find out, at half speed. `reads_clock` says that the program is known to be able to.
bool lasts_as_long_anyway(device::Agent& agent, device::Launch launch, const analysis::SideResult& runs,
                          bool reads_clock);

}  // namespace cppbench::workflow
