#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agent/perf/event.h"
#include "agent/watcher.h"

namespace cppbench::agent {

/// Counts one event in user mode, over all the threads and processes of each run.
class RunCounter final : public Watcher {
 public:
  explicit RunCounter(const std::string& event);

  void stranger_started(pid_t /*pid*/) override { setup_has_inherited_ = true; }
  void run_starting() override;

  /// Adds the last run's count, with the time for which it was wanted and the time for which it had a
  /// counter. Adds nothing if the machine did not count.
  void add_to(format::Message& run) const;

 private:
  struct Totals {
    std::uint64_t count = 0;
    std::uint64_t enabled_ns = 0;
    std::uint64_t running_ns = 0;
  };
  void open_counters();
  Totals read_totals() const;

  std::string name_;
  std::vector<Descriptor> counters_;  // one for each kind of core
  Descriptor anchor_;
  Totals before_;
  bool setup_has_inherited_ = false;
};

}  // namespace cppbench::agent
