#pragma once

#include <sys/resource.h>

#include <vector>

#include "agent/system.h"

/// A server is all the processes that it has started, whether or not their parents still live.
namespace cppbench::agent {

using Family = std::vector<pid_t>;

/// Our descendants, apart from those in the given process groups and their children.
Family family_without(const std::vector<pid_t>& strangers);

/// Whether every thread is waiting for something to happen.
bool is_idle(const Family& family);

/// What the processes, and the children that they have reaped, have used so far.
struct FamilyUsage {
  Nanoseconds cpu = 0;
  // The kernel counts these two in ticks, so they only say how the exact sum is shared.
  Nanoseconds rough_user = 0;
  Nanoseconds rough_system = 0;
  std::int64_t minor_faults = 0;
  std::int64_t major_faults = 0;
  std::int64_t faults_of_reaped = 0;
  std::int64_t peak_kib = 0;  // of the largest process

  static FamilyUsage of(const Family& family);
  static FamilyUsage of(const rusage& ended);
  rusage since(const FamilyUsage& earlier) const;
};

/// Lets each process's peak of memory start again from what it holds now.
void forget_peaks(const Family& family);

}  // namespace cppbench::agent
