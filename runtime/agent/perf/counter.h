#pragma once

#include <cstdint>
#include <string>

#include "agent/perf/event.h"
#include "agent/watcher.h"

namespace cppbench::agent {

/// Counts one event in user mode, over all the threads and processes of each run.
class RunCounter final : public Watcher {
 public:
  explicit RunCounter(const std::string& event);

  void run_starting() override { before_ = read_totals(); }

  /// Adds the last run's count, with the time for which it was wanted and the time for which it had a
  /// counter. Adds nothing if the machine did not count.
  void add_to(format::Message& run) const;

 private:
  struct Totals {
    std::uint64_t count = 0;
    std::uint64_t enabled_ns = 0;
    std::uint64_t running_ns = 0;
  };
  Totals read_totals() const;

  std::string name_;
  Descriptor counter_;
  Descriptor anchor_;
  Totals before_;
};

}  // namespace cppbench::agent
