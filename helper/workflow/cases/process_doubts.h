#pragma once

#include "workflow/cases/case.h"

/// What is doubtful about the timing of a case that is a whole process.
namespace cppbench::workflow {

/// What the runs show by themselves.
Warnings doubts_about_runs(const analysis::Rounds& rounds, const analysis::BenchResult& result);

/// Whether the program works until a deadline, so that its time says nothing of its code. One more run may be
/// made to find out, at half speed. `reads_clock` says that the program is known to be able to.
bool lasts_as_long_anyway(device::Agent& agent, device::Launch launch, const analysis::SideResult& runs,
                          bool reads_clock);

}  // namespace cppbench::workflow
