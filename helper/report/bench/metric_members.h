#pragma once

#include "report/bench/json_fields.h"

namespace cppbench::report::fields {

/// The members of a side in bench.json that hold its metrics outside their list: each run's values, and the
/// named members of "summary" that users' scripts read. Files of 0.1.0 have no list, and get theirs from
/// these.
void list_metric_members(Fields& field, analysis::SideResult& side);

}  // namespace cppbench::report::fields
