#pragma once

#include "device/agent.h"
#include "format/message.h"

/// Between the helper's types and the lines of the conversation with an agent.
namespace cppbench::device {

format::Message define_message(const Launch& launch);
format::Message record_message(ProgramId program, const RecordRequest& request);
format::Message observe_message(const ObserveRequest& request);

RunResult run_from_message(const format::Message& reply);

}  // namespace cppbench::device
