#pragma once

#include <vector>

#include "device/machine.h"
#include "project/variant.h"
#include "support/json_fwd.h"
#include "support/stage_times.h"

/// The members "build", "machine" and "stages", which bench.json and profile.json share.
namespace cppbench::report {

Json build_to_json(const project::BuildFacts& build);
Json machine_to_json(const device::Machine& machine);
Json stages_to_json(const std::vector<StageTime>& stages);

}  // namespace cppbench::report
