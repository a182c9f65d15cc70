#include "agent/perf/counter.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace cppbench::agent {

RunCounter::RunCounter(const std::string& event) : name_(event) { open_counters(); }

void RunCounter::open_counters() {
  const PerfEvent found = find_perf_event(name_);
  perf_event_attr attributes = user_mode_attributes(found.type, found.config);
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  pass_to_programs(attributes);
  anchor_ = open_anchor(attributes);
  counters_.clear();
  if (!anchor_) return;
  for (const perf_event_attr& on_one_kind : for_each_kind_of_core(attributes)) {
    if (Descriptor counter = open_perf_event(on_one_kind, 0, -1)) counters_.push_back(std::move(counter));
  }
}

void RunCounter::run_starting() {
  // A server that the setup has left running would add to the old counters.
  if (std::exchange(setup_has_inherited_, false)) open_counters();
  before_ = read_totals();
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
  for (const Descriptor& counter : counters_) {
    Totals part;
    if (read(counter.get(), &part, sizeof part) != sizeof part) return before_;
    // Each is wanted all the time, and runs while the program is on its kind of core.
    totals = {totals.count + part.count, std::max(totals.enabled_ns, part.enabled_ns),
              totals.running_ns + part.running_ns};
  }
  return totals;
}

}  // namespace cppbench::agent
