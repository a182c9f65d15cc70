#include "agent/trace/task_poller.h"

#include <algorithm>
#include <ctime>
#include <set>

namespace cppbench::agent {
namespace {

constexpr Nanoseconds kEagerInterval = kMillisecond;
constexpr Nanoseconds kIdleInterval = 5 * kMillisecond;

}  // namespace

void TaskPoller::run_started(pid_t pid) {
  roots_ = {pid};
  next_look_ = now_ns() + kEagerInterval;
}

Nanoseconds TaskPoller::collect() {
  if (roots_.empty() && lone_threads_.empty()) return kNever;
  const Nanoseconds now = now_ns();
  if (now < next_look_) return next_look_;
  const Nanoseconds cpu_before = now_ns(CLOCK_THREAD_CPUTIME_ID);
  look(now);
  bool eager = false;
  for (TaskListener* listener : listeners_) eager = listener->look_done(now) || eager;
  // With many threads the looks get rarer, and stay within a tenth of a core.
  const Nanoseconds cost = now_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_before;
  next_look_ = now + std::max(eager ? kEagerInterval : kIdleInterval, 10 * cost);
  return next_look_;
}

void TaskPoller::run_ended() {
  roots_.clear();
  lone_threads_.clear();
  const Nanoseconds now = now_ns();
  for (const auto& [tid, task] : std::exchange(tasks_, {})) {
    for (TaskListener* listener : listeners_) listener->task_gone(task.id, now);
  }
}

std::vector<TaskId> TaskPoller::list_tasks() const {
  // A process that was seen once is followed even after its parent has gone.
  std::vector<pid_t> pending = roots_;
  for (const auto& [tid, task] : tasks_) {
    if (!roots_.empty()) pending.push_back(task.id.pid);
  }
  std::vector<TaskId> found = lone_threads_;
  for (std::set<pid_t> listed; !pending.empty();) {
    const pid_t pid = pending.back();
    pending.pop_back();
    if (!listed.insert(pid).second) continue;
    for (const pid_t tid : threads_of(pid)) found.push_back({pid, tid});
    for (const pid_t child : children_of(pid)) pending.push_back(child);
  }
  return found;
}

void TaskPoller::look(Nanoseconds now) {
  const std::vector<TaskId> listed = list_tasks();
  std::map<pid_t, PolledTask> before = std::exchange(tasks_, {});
  for (const TaskId id : listed) {
    std::optional<TaskStat> stat = read_task_stat(id);
    if (!stat || stat->ended()) continue;
    const std::optional<SchedulerTimes> times = parse_schedstat(read_text(task_file(id, "schedstat")));
    const Nanoseconds cpu_time = times ? times->running : stat->cpu_time();
    PolledTask& task = tasks_[id.tid] = PolledTask{id, std::move(*stat), cpu_time};
    if (const auto known = before.extract(id.tid)) {
      task.is_new = false;
      task.renamed = known.mapped().stat.name != task.stat.name;
      task.has_run = known.mapped().cpu_time != task.cpu_time;
    }
    for (TaskListener* listener : listeners_) listener->task_seen(task, now);
  }
  for (const auto& [tid, task] : before) {
    for (TaskListener* listener : listeners_) listener->task_gone(task.id, now);
  }
}

}  // namespace cppbench::agent
