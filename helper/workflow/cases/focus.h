#pragma once

#include <string>
#include <vector>

#include "workflow/cases/case.h"

namespace cppbench::workflow {

/// Narrows the passes of a profile to one case of a loop or a harness. Each runs the batches that were timed.
class CaseFocus {
 public:
  CaseFocus(CaseSide part, ProgramSide program, std::vector<std::string> added_arguments)
      : part_(std::move(part)), program_(std::move(program)), added_arguments_(std::move(added_arguments)) {}

  /// Of a process that runs one batch.
  double process_ns() const { return program_.overhead_ns + part_.cost_ns; }

  device::Launch applied_to(device::Launch launch) const;
  device::RecordRequest applied_to(device::RecordRequest request) const;

  /// The iterations of all the runs. A run that did not finish the case is left with a failure, and one that
  /// did is relieved of a failure that the timed runs had too.
  double settle(std::vector<device::RunResult>& runs) const;

 private:
  CaseSide part_;
  ProgramSide program_;
  std::vector<std::string> added_arguments_;
};

}  // namespace cppbench::workflow
