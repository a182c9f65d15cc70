#include "agent/perf/counter.h"

#include <unistd.h>

namespace cppbench::agent {

RunCounter::RunCounter(const std::string& event) : name_(event) {
  const PerfEvent found = find_perf_event(event);
  perf_event_attr attributes = user_mode_attributes(found.type, found.config);
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  pass_to_programs(attributes);
  anchor_ = open_anchor(attributes);
  if (anchor_) counter_ = open_perf_event(attributes, 0, -1);
}

void RunCounter::add_to(format::Message& run) const {
  const Totals after = read_totals();
  // A virtual machine may offer counters that never move.
  if (after.count == before_.count || after.running_ns == before_.running_ns) return;
  run.add(name_, static_cast<std::int64_t>(after.count - before_.count))
      .add(name_ + "_enabled_ns", static_cast<std::int64_t>(after.enabled_ns - before_.enabled_ns))
      .add(name_ + "_running_ns", static_cast<std::int64_t>(after.running_ns - before_.running_ns));
}

RunCounter::Totals RunCounter::read_totals() const {
  Totals totals;
  if (!counter_ || read(counter_.get(), &totals, sizeof totals) != sizeof totals) return before_;
  return totals;
}

}  // namespace cppbench::agent
