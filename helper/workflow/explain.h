#pragma once

#include "workflow/command.h"
#include "workflow/timing.h"

namespace cppbench::workflow {

/// Profiles the cases that failed the gate, on both sides if there are two, and says what changed. The gate
/// has failed whether or not this can say why, so its own trouble is only a warning.
void explain_failed_gate(Workbench& workbench, Timing& timing, const Presentation& presentation);

}  // namespace cppbench::workflow
