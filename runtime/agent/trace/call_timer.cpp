#include "agent/trace/call_timer.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace cppbench::agent {

void CallTimer::enter(TaskId task, Account& account) {
  account.at_entry = read_times(task);
  account.entered = now_ns();
}

CallTimer::Result CallTimer::leave(TaskId task, Account& account, Nanoseconds now) {
  constexpr Nanoseconds kSlowCall = 100 * kMicrosecond;
  const Nanoseconds elapsed = now - account.entered;
  // The quickest call so far is nearly all the cost of stopping.
  quickest_ = std::min({quickest_, elapsed, kSlowCall / 2});
  const Nanoseconds duration = elapsed - quickest_;
  if (elapsed < kSlowCall) return {duration, 0};

  // Each stop for the tracer is a voluntary switch too.
  const std::uint64_t switches = read_status_number(task.tid, "voluntary_ctxt_switches");
  const std::uint64_t expected = std::exchange(account.switches, switches) + std::exchange(account.stops, 0);
  const bool did_block = switches > expected;

  const std::optional<SchedulerTimes> times = read_times(task);
  if (!times || !account.at_entry) return {duration, did_block ? duration : 0};
  const Nanoseconds running = std::min(times->running - account.at_entry->running, duration);
  const Nanoseconds runnable = times->runnable - account.at_entry->runnable;
  const Nanoseconds blocked = did_block ? std::max<Nanoseconds>(duration - running - runnable, 0) : 0;
  return {running + blocked, blocked};
}

std::optional<SchedulerTimes> CallTimer::read_times(TaskId task) {
  if (std::exchange(open_tid_, task.tid) != task.tid)
    schedstat_ = Descriptor(open(task_file(task, "schedstat").c_str(), O_RDONLY | O_CLOEXEC));
  char text[80];
  const ssize_t size = pread(schedstat_.get(), text, sizeof text, 0);
  return size > 0 ? parse_schedstat({text, static_cast<std::size_t>(size)}) : std::nullopt;
}

}  // namespace cppbench::agent
