#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/system.h"

/// What /proc says about processes. Any of them may end at any time, which gives an empty answer.
namespace cppbench::agent {

struct TaskId {
  pid_t pid = 0;
  pid_t tid = 0;
};

std::string process_file(pid_t pid, std::string_view name);
std::string task_file(TaskId task, std::string_view name);

std::vector<pid_t> all_processes();
std::vector<pid_t> threads_of(pid_t pid);
std::vector<pid_t> children_of(pid_t pid);

/// The times are counted in hundredths of a second.
struct TaskUsage {
  Nanoseconds user = 0;
  Nanoseconds system = 0;
  std::int64_t minor_faults = 0;
  std::int64_t major_faults = 0;
};

struct TaskStat {
  std::string name;
  char state = 0;
  pid_t parent = 0;
  TaskUsage own;
  TaskUsage reaped;                   // by the children that its process has waited for
  std::uint64_t first_stack_top = 0;  // of the process's first thread

  Nanoseconds cpu_time() const { return own.user + own.system; }
  bool ended() const { return state == 'Z' || state == 'X'; }
};
std::optional<TaskStat> read_task_stat(TaskId task);
/// With the usage of all its threads.
std::optional<TaskStat> read_process_stat(pid_t pid);

/// A number from /proc/<tid>/status, such as "Tgid"; 0 if there is none.
std::uint64_t read_status_number(pid_t tid, std::string_view field, int base = 10);

/// How far our CLOCK_MONOTONIC is ahead of the kernel's own, as it may be in a container.
Nanoseconds time_namespace_offset();

/// The scheduler's exact accounts. Those of a running thread are up to a tick old.
struct SchedulerTimes {
  Nanoseconds running = 0;
  Nanoseconds runnable = 0;
};
std::optional<SchedulerTimes> parse_schedstat(std::string_view text);

}  // namespace cppbench::agent
