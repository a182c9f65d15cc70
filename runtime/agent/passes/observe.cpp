#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "agent/passes/passes.h"
#include "agent/passes/sampling_plan.h"
#include "agent/runner.h"
#include "agent/trace/stop_sampler.h"
#include "agent/trace/thread_log.h"
#include "agent/trace/tracee.h"

namespace cppbench::agent {
namespace {

/// What is already running, and is to be observed.
struct Subjects {
  explicit Subjects(const format::Message& request) : whole_system(request.number("system_wide") != 0) {
    const auto process_of = [](pid_t tid, const char* kind) {
      const auto pid = static_cast<pid_t>(read_status_number(tid, "Tgid"));
      if (pid == 0) throw Failure(std::string("there is no ") + kind + " " + std::to_string(tid));
      return pid;
    };
    for (const pid_t id : request.numbers("pid")) processes.insert(process_of(id, "process"));
    for (const pid_t tid : request.numbers("tid")) lone_threads[tid] = process_of(tid, "thread");
  }

  std::vector<TaskId> tasks() const {
    std::vector<TaskId> found;
    found.reserve(lone_threads.size());
    for (const auto& [tid, pid] : lone_threads) found.push_back({pid, tid});
    for (const pid_t pid : whole_system ? all_processes() : std::vector(processes.begin(), processes.end())) {
      for (const pid_t tid : threads_of(pid)) found.push_back({pid, tid});
    }
    return found;
  }

  bool have_ended() const {
    if (whole_system) return false;
    const std::vector<TaskId> all = tasks();
    return std::all_of(all.begin(), all.end(), [](TaskId task) {
      const std::optional<TaskStat> stat = read_task_stat(task);
      return !stat || stat->ended();
    });
  }

  bool whole_system;
  std::set<pid_t> processes;
  std::map<pid_t, pid_t> lone_threads;
};

/// perf needs a descriptor for each thread on each CPU.
void allow_many_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Reading another process's memory takes the same permission as tracing it, and does not disturb it.
void check_may_trace(TaskId task) {
  char byte = 0;
  if (read_memory(task.tid, 0, &byte, 1) == 0 && errno == EPERM) {
    throw Failure(
        "perf is refused here, and so is tracing process " + std::to_string(task.pid) +
        ". Run as its user after `sudo sysctl kernel.yama.ptrace_scope=0`, or with CAP_SYS_PTRACE.");
  }
  if (read_status_number(task.tid, "TracerPid") != 0)
    throw Failure("perf is refused here, and a debugger is already tracing process " +
                  std::to_string(task.pid));
}

class Observation {
 public:
  explicit Observation(const Job& job)
      : job_(job),
        has_command_(job.request.has("program")),
        subjects_(job.request),
        control_(job.folder(), format::Pass::samples, {},
                 has_command_ ? RingSize::for_messages : RingSize::none),
        recording_(job.folder(), has_command_ ? job.program().command.path : executable_of_first()),
        probe_(control_, recording_, true),
        log_(recording_) {
    recording_.add_vdso();
    probe_.ignore_phases();
  }

  void record() {
    if (!has_command_) {
      allow_many_descriptors();
      probe_.run_starting();
    }
    const Nanoseconds attached = now_ns();
    choose_sampler();
    const bool has_duration = job_.request.has("duration_ns");
    const Nanoseconds deadline = has_duration ? now_ns() + job_.request.number("duration_ns") : kNever;
    if (has_command_) {
      const Run run = Runner(job_.conversation).run(job_.program(), control_, watchers_, deadline);
      job_.conversation.reply(run.to_message());
    } else {
      if (perf_) describe_existing_tasks(attached);
      watch_until(deadline);
    }
    if (perf_) perf_->describe();
    recording_.finish();
  }

 private:
  std::string executable_of_first() const {
    const std::vector<TaskId> tasks = subjects_.whole_system ? std::vector<TaskId>() : subjects_.tasks();
    // A process goes on without its first thread, whose entry then leads nowhere.
    for (const TaskId task : tasks) {
      if (access(task_file(task, "exe").c_str(), F_OK) == 0) return task_file(task, "exe");
    }
    return "";
  }

  void choose_sampler() {
    const SamplerWish wish = sampler_wish(job_.request);
    const PerfEvent event = find_perf_event(job_.request.text("event"));
    std::string why_timer = "the timer sampler was asked for";
    try {
      if (wish != SamplerWish::timer) return use_perf(event);
    } catch (const PerfRefused& refusal) {
      if (wish == SamplerWish::perf) throw;
      why_timer = refusal.what();
      recording_.note(format::Note::timer_sampler_used, why_timer);
    }
    if (!event.is_time()) throw Failure("the event '" + event.name + "' needs perf, but " + why_timer + ".");
    if (subjects_.whole_system)
      throw Failure("recording the whole system needs perf, but " + why_timer + ".");
    if (const auto refusal = ptrace_refusal())
      throw Failure("nothing can be sampled here: " + why_timer + ", and " + *refusal + ".");
    use_stops();
  }

  void use_perf(const PerfEvent& event) {
    // There is no second try, so the kernel paces the other events, and the whole system gets a lower rate.
    PerfPlan plan{event, 0, true, false};
    if (event.is_time())
      plan.period =
          std::max(subjects_.whole_system ? kWholeSystemPeriod : kUsualPeriod, shortest_perf_period());
    PerfTarget target{{}, subjects_.lone_threads.empty(), subjects_.whole_system};
    if (!subjects_.whole_system) {
      for (const TaskId task : subjects_.tasks()) target.threads.push_back(task.tid);
    }
    if (!has_command_ && !target.whole_system && target.threads.empty())
      throw Failure("the process ended before it could be sampled");
    watchers_ = {&perf_.emplace(plan, target, recording_, probe_), &probe_};
  }

  void use_stops() {
    for (const TaskId task : subjects_.tasks()) check_may_trace(task);
    stops_.emplace(
        recording_, [](const PolledTask&) { return Nanoseconds{0}; }, has_command_);
    poller_.emplace(std::vector<TaskListener*>{&log_, &*stops_});
    for (const pid_t pid : subjects_.processes) poller_->follow_process(pid);
    for (const auto& [tid, pid] : subjects_.lone_threads) poller_->follow_thread({pid, tid});
    watchers_ = {&probe_, &*stops_, &*poller_};
    recording_.describe_timer_sampler(true);
  }

  /// perf tells only of what happens after it was attached.
  void describe_existing_tasks(Nanoseconds time) {
    for (const TaskId task : subjects_.tasks()) {
      const std::optional<TaskStat> stat = read_task_stat(task);
      if (!stat || stat->ended()) continue;
      recording_.named({time, task, -1}, stat->name);
      recording_.refresh_maps({time, task, -1}, kNever);
    }
  }

  void watch_until(Nanoseconds deadline) {
    constexpr Nanoseconds kLifeCheckInterval = 50 * kMillisecond;
    do {
      watch_for_a_while(watchers_, std::min(deadline, now_ns() + kLifeCheckInterval));
    } while (now_ns() < deadline && !job_.conversation.stop_requested() && !subjects_.have_ended());

    // Our exit would release a thread too, but without mending the call that the stop interrupted.
    for (int patience = 1000; stops_ && stops_->is_attached() && patience > 0; --patience)
      watch_for_a_while({&*stops_}, now_ns() + kMillisecond);
    for (Watcher* watcher : watchers_) watcher->run_ended();
  }

  void watch_for_a_while(const Watchers& watchers, Nanoseconds until) {
    std::vector<pollfd> descriptors;
    while (now_ns() < until) {
      descriptors.clear();
      collect_and_wait(job_.conversation, watchers, descriptors, until);
      report_changes(watchers, {});
    }
  }

  const Job& job_;
  bool has_command_;
  Subjects subjects_;
  ControlFile control_;
  Recording recording_;
  ProbeFeed probe_;
  ThreadLog log_;
  std::optional<PerfSource> perf_;
  std::optional<StopSampler> stops_;
  std::optional<TaskPoller> poller_;
  Watchers watchers_;
};

}  // namespace

void observe(const Job& job) { Observation(job).record(); }

}  // namespace cppbench::agent
