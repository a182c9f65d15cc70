#pragma once

#include <optional>

#include "recording/trace/trace.h"

namespace cppbench::recording::trace {

/// From the calibration lane of a part that has no costs yet. Nothing if the lane holds no whole round.
std::optional<HookCosts> measure_hook_costs(const Trace& trace, const Part& part, const Lane& calibration);

}  // namespace cppbench::recording::trace
