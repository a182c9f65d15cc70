#pragma once

#include "device/device.h"
#include "device/run_result.h"
#include "format/message.h"

/// The helper's side of format/ranks.h.
namespace cppbench::device {

/// Defines the launcher, with the definition of a rank inside. What must happen once for each run, such as
/// SETUP, is the launcher's.
format::Message define_launcher_message(const Launch& launch);

/// A job is as slow as its slowest rank and as large as its largest, and the ranks' work adds up.
RunResult run_from_launch(const format::Message& reply);

}  // namespace cppbench::device
