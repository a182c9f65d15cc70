#include "agent/trace/stop_sampler.h"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <algorithm>

#include "agent/trace/tracee.h"

namespace cppbench::agent {

void StopSampler::task_seen(const PolledTask& task, Nanoseconds now) {
  const auto known = threads_.find(task.id.tid);
  if (known != threads_.end() && known->second.attached) return;
  const std::optional<Nanoseconds> accounted = choose_(task);
  if (!accounted) {
    if (known != threads_.end()) threads_.erase(known);
    return;
  }
  const Moment at{now, task.id, -1};
  const auto [entry, is_new] = threads_.try_emplace(task.id.tid);
  Thread& thread = entry->second;
  if (is_new) thread.sampled_time = counts_earlier_time_ ? *accounted : task.cpu_time;
  thread.id = task.id;
  thread.stack_top = task.stat.first_stack_top;
  thread.cpu_time = task.cpu_time;
  const bool renamed = std::exchange(thread.name, task.stat.name) != thread.name;
  if (renamed) recording_.named(at, thread.name);

  // A thread that has only just been woken is runnable, but its stack shows where it slept.
  if (task.stat.state != 'R' || !task.has_run || thread.cpu_time <= thread.sampled_time) return;
  recording_.refresh_maps(at, renamed ? 0 : 20 * kMillisecond);
  thread.attached = ptrace_request(PTRACE_SEIZE, task.id.tid);
  if (thread.attached) ptrace_request(PTRACE_INTERRUPT, task.id.tid);
}

void StopSampler::task_gone(TaskId task, Nanoseconds /*now*/) { threads_.erase(task.tid); }

bool StopSampler::look_done(Nanoseconds /*now*/) {
  // Threads that were there before us bring no time along, but those that come later do.
  counts_earlier_time_ = true;
  return !threads_.empty();
}

void StopSampler::task_changed(pid_t tid, int status) {
  const auto found = threads_.find(tid);
  if (found != threads_.end()) found->second.attached = false;
  if (!WIFSTOPPED(status)) return;
  if (found != threads_.end()) return sample_and_detach(found->second, status);
  ptrace_request(PTRACE_DETACH, tid, status >> 16 == 0 ? WSTOPSIG(status) : 0);
}

bool StopSampler::is_attached() const {
  return std::any_of(threads_.begin(), threads_.end(),
                     [](const auto& entry) { return entry.second.attached; });
}

void StopSampler::sample_and_detach(Thread& thread, int status) {
  const pid_t tid = thread.id.tid;
  const std::optional<TraceeState> state = read_tracee(tid);
  if (state) {
    stack_.registers = state->registers;
    copy_stack(tid, thread.stack_top, stack_);
  }
  // The account is exact now, and includes a long system call that the stop had to wait for.
  const std::optional<SchedulerTimes> times = parse_schedstat(read_text(task_file(thread.id, "schedstat")));
  // A signal of the program's may have stopped it first, and must not get lost.
  const int signal = status >> 16 == 0 ? WSTOPSIG(status) : 0;
  if (signal == 0 && WSTOPSIG(status) == SIGTRAP) resume_interrupted_call(tid);
  ptrace_request(PTRACE_DETACH, tid, signal);

  if (!state) return;
  const Nanoseconds cpu_time = times ? times->running : thread.cpu_time;
  recording_.sample({now_ns(), thread.id, -1}, stack_.view(),
                    cpu_time - std::exchange(thread.sampled_time, cpu_time));
}

}  // namespace cppbench::agent
