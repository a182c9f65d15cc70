#pragma once

#include "analysis/heap/heap_cost.h"
#include "support/json_fwd.h"

/// The heap's members of profile.json.
namespace cppbench::report {

Json heap_cost_to_json(const analysis::HeapCost& cost);
analysis::HeapCost heap_cost_from_json(const Json& json);

Json heap_to_json(const analysis::HeapProfile& heap);
/// Fails if a line names a function beyond `function_count`.
analysis::HeapProfile heap_from_json(const Json& json, std::size_t function_count);

}  // namespace cppbench::report
