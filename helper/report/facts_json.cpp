#include "report/facts_json.h"

#include "report/bench/json_fields.h"

namespace cppbench::report {
namespace fields {

void list_fields(Fields& field, project::BuildFacts& build) {
  field("id", build.id);
  field("target", build.target);
  field("configuration", build.configuration);
  field("compiler", build.compiler);
  field("flags", build.flags);
  field("commit", build.commit);
  field("uncommitted_changes", build.uncommitted_changes);
  field("warnings", build.warnings);
}

void list_fields(Fields& field, device::CoreFacts& core) {
  field("number", core.number);
  field("frequency_khz", core.frequency_khz);
  field("max_frequency_khz", core.max_frequency_khz);
}

void list_fields(Fields& field, device::Machine& machine) {
  field("runner", machine.runner);
  field("name", machine.name);
  field("system", machine.system);
  field("architecture", machine.architecture);
  field("cpu", machine.cpu);
  field("cores", machine.cores);
  field("temperature_celsius", machine.temperature_celsius);
  field("throttled", machine.throttled);
  field("emulated", machine.emulated);
  field("warnings", machine.warnings);
}

void list_fields(Fields& field, StageTime& stage) {
  field("name", stage.name);
  field("seconds", stage.seconds);
}

}  // namespace fields

Json build_to_json(const project::BuildFacts& build) { return fields::Fields::write(build); }

Json machine_to_json(const device::Machine& machine) { return fields::Fields::write(machine); }

Json stages_to_json(const std::vector<StageTime>& stages) { return fields::Fields::write(stages); }

}  // namespace cppbench::report
