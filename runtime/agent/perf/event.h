#pragma once

#include <linux/perf_event.h>

#include <string>
#include <vector>

#include "agent/system.h"

namespace cppbench::agent {

/// Something that the kernel can count, by the name that perf gives it.
struct PerfEvent {
  std::string name;
  std::uint32_t type = 0;
  std::uint64_t config = 0;

  bool is_time() const { return type == PERF_TYPE_SOFTWARE && config == PERF_COUNT_SW_CPU_CLOCK; }
  bool is_hardware() const { return type != PERF_TYPE_SOFTWARE; }
};

/// An empty name is CPU time. Fails with the list of names.
PerfEvent find_perf_event(const std::string& name);

/// Attributes that an unprivileged user may ask for.
perf_event_attr user_mode_attributes(std::uint32_t type, std::uint64_t config);

/// A processor with several kinds of core, such as Intel's hybrid ones, has counters for each kind, and an
/// event counts on one kind only. This gives the attributes for each, or else those that it was given.
std::vector<perf_event_attr> for_each_kind_of_core(const perf_event_attr& attributes);

/// False on failure, with errno set.
Descriptor open_perf_event(const perf_event_attr& attributes, pid_t pid, int cpu);

/// Makes the event wait, switched off, in this process, and run in each program that we start.
void pass_to_programs(perf_event_attr& attributes);

/// Keep one of these open beside such an event. If a child inherits all our events, the kernel may swap its
/// set for ours at a context switch, and the originals would then end with the child.
Descriptor open_anchor(const perf_event_attr& passed_on);

/// Why perf_event_open gave this error, and what would help.
std::string explain_perf_refusal(int error);

}  // namespace cppbench::agent
