#pragma once

#include <optional>

#include "recording/trace/trace.h"

namespace cppbench::recording::trace {

/// From the calibration lane of a trace that has no costs yet. Nothing if the lane holds no whole round.
std::optional<HookCosts> measure_hook_costs(const Trace& trace, const Lane& calibration);

}  // namespace cppbench::recording::trace
