#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "agent/passes/passes.h"
#include "agent/passes/sampling_plan.h"
#include "agent/record/elf_file.h"
#include "agent/record/ticks.h"
#include "agent/runner.h"
#include "agent/trace/stop_sampler.h"
#include "agent/trace/tracee.h"
#include "agent/trace/wait_sampler.h"

namespace cppbench::agent {
namespace {

/// The clock that the timer sampler can use without disturbing the program. Older kernels raise a CPU timer's
/// signal at once, which makes a system call that is under way fail with EINTR. On those the timers count
/// only user time, so that they never expire inside a system call, and time in the kernel goes unsampled.
format::TimerClock safe_timer_clock() {
#if defined(__x86_64__) || defined(__i386__)
  constexpr std::pair<int, int> kFirstSafeKernel{5, 10};
#else
  constexpr std::pair<int, int> kFirstSafeKernel{5, 16};
#endif
  utsname system{};
  uname(&system);
  const std::string_view release = system.release;
  const std::pair<int, int> kernel(leading_number(release),
                                   leading_number(release.substr(release.find('.') + 1)));
  const bool is_32_bit_arm = std::string_view(system.machine).rfind("armv7", 0) == 0;
  return kernel >= kFirstSafeKernel && !is_32_bit_arm ? format::TimerClock::user_and_system
                                                      : format::TimerClock::user;
}

std::string as_percent(double share) { return std::to_string(std::lround(100 * std::min(share, 1.0))) + "%"; }

/// Runs a program again and again with the sampler that one plan chooses, and gathers one recording of all
/// runs.
class SampledRuns {
 public:
  SampledRuns(const Job& job, const SamplingPlan& plan)
      : job_(job),
        program_(job.program()),
        plan_(plan),
        control_(job.folder(), format::Pass::samples, job.request.texts("setting"),
                 plan.uses_probes_timers() ? RingSize::for_stacks : RingSize::for_messages),
        recording_(job.folder(), program_.executable),
        probe_(control_, recording_, !plan.perf),
        runner_(job.conversation) {
    if (machine_of(program_.executable) == machine_of("") && !program_.emulated) recording_.add_vdso();
    if (plan.perf) {
      watchers_.push_back(&perf_.emplace(*plan.perf, job.perf_target(), recording_, probe_));
      had_wait_stacks_ = perf_->has_waits();
      if (plan.perf->event->is_time()) control_.shared().stagger_period_ns = plan.perf->period;
      control_.shared().staggers_threads = plan.staggers_threads ? 1 : 0;
    } else if (plan.uses_probes_timers()) {
      control_.shared().timer = safe_timer_clock();
    }
    watchers_.push_back(&probe_);
    if (!program_.emulated) watch_through_proc();
  }

  /// Returns how long it took.
  Nanoseconds run_once() {
    const Run run = runner_.run(program_, control_, watchers_);
    replies_.push_back(run.to_message());
    failed_ = run.failure.has_value();
    timed_out_ = run.end.time - run.began >= program_.timeout;
    cpu_time_ += run.cpu_time();
    if (run.probe.main_ended_ns != 0)
      time_after_main_ += run.end.time - static_cast<Nanoseconds>(run.probe.main_ended_ns);
    return run.end.time - run.began;
  }

  /// Runs the program again until the samples are there, the time is up or a run fails.
  void run_until(std::uint64_t samples, Nanoseconds time) {
    while (!failed_ && measured_samples() < samples && now_ns() - began_ < time) {
      if (!perf_) usleep(pause_before_run(replies_.size(), now_ns(), tick_length()) / 1000);
      run_once();
    }
  }

  std::optional<SamplingPlan> better_plan() const {
    // The timers take a signal, system calls and memory, any of which a program may have forbidden itself.
    if (plan_.uses_probes_timers() && failed_ && !timed_out_ && strays_) {
      return SamplingPlan{std::nullopt,
                          "the program failed with timers of its own, so it was sampled through ptrace",
                          false, true};
    }
    if (!perf_ || failed_) return std::nullopt;
    return agent::better_plan(plan_, trial(), sampler_wish(job_.request));
  }

  /// For the agent that started the launcher, which decides whether and how the ranks run again.
  void add_trial_to_reply() {
    replies_.back().add("samples", static_cast<std::int64_t>(measured_samples()));
    if (const auto better = better_plan()) replies_.back().add("better_plan", plan_message(*better).line());
  }

  void finish() {
    const bool has_waits = (perf_ && perf_->has_waits()) || waits_;
    recording_.facts().add("has_waits", has_waits ? 1 : 0);
    perf_ ? describe_perf() : describe_timer();
    recording_.finish();
    for (const format::Message& reply : replies_) job_.conversation.reply(reply);
  }

 private:
  /// Polls /proc for what the sampler cannot see: threads without a timer, and where threads are waiting.
  void watch_through_proc() {
    std::vector<TaskListener*> listeners;
    if (!perf_ && may_trace_) {
      const auto choice = [this](const PolledTask& task) { return choose_stray(task); };
      listeners.push_back(&strays_.emplace(recording_, choice, true));
      watchers_.push_back(&*strays_);
    }
    if (!had_wait_stacks_ && needs_waits() && WaitSampler::is_available())
      listeners.push_back(&waits_.emplace(recording_));
    if (!listeners.empty()) watchers_.push_back(&poller_.emplace(std::move(listeners)));
  }

  /// Waits usually come from the syscalls pass. If that will not run, or cannot, this pass must find them.
  bool needs_waits() const { return job_.request.number("needs_waits") != 0 || !may_trace_; }

  /// Picks the threads that have no timer of the probe's and must be sampled through ptrace: those of another
  /// program that ours runs, and those that were not started by pthread_create. For such a thread it returns
  /// the CPU time that timer samples account for already.
  std::optional<Nanoseconds> choose_stray(const PolledTask& task) {
    if (plan_.through_ptrace) return 0;
    ProbeFeed::Thread* thread = probe_.find_thread(task.id.tid);
    // A new thread needs a moment to announce itself, so it counts as a stray only after some CPU time.
    if (thread == nullptr)
      return task.cpu_time >= 5 * kMillisecond ? std::optional<Nanoseconds>(0) : std::nullopt;
    // A process loses its timer in exec. Reading its mappings tells whether the probe is gone, but is slow,
    // so we do that only after its name has changed, as it nearly always does in exec.
    const bool may_have_exec =
        task.id.tid == task.id.pid && (task.is_new || task.renamed) && thread->name != task.stat.name;
    if (may_have_exec && read_text(task_file(task.id, "maps")).find(control_.path()) == std::string::npos)
      thread->lost_timer = true;
    return thread->lost_timer ? std::optional(thread->weights.given()) : std::nullopt;
  }

  std::uint64_t measured_samples() const { return recording_.samples()[recording_.measured_phase()]; }

  SamplingTrial trial() const {
    const bool gave_up_waits = had_wait_stacks_ && !perf_->has_waits() && needs_waits();
    PerfFindings findings = perf_->findings();
    // Time in the kernel that perf may not sample is a reason to change to the timer sampler, but not where
    // the timer is blind to the kernel too.
    if (safe_timer_clock() == format::TimerClock::user) findings.kernel_time = 0;
    return {replies_.size(),           cpu_time_, measured_samples(),
            recording_.lost_samples(), findings,  gave_up_waits};
  }

  void describe_perf() {
    perf_->describe();
    const double missed = share_missed_in_short_tasks(plan_, trial());
    if (plan_.perf->event->is_time() && missed > 0.03) {
      recording_.note(format::Note::short_tasks_missed, as_percent(missed));
    }
  }

  void describe_timer() {
    const bool sees_kernel = control_.shared().timer != format::TimerClock::user;
    recording_.describe_timer_sampler(sees_kernel);
    if (!plan_.why_timer.empty()) recording_.note(format::Note::timer_sampler_used, plan_.why_timer);

    if (probe_.time_between_ticks() > cpu_time_ / 4) {
      recording_.note(format::Note::coarse_ticks);
    }

    // CPU time that no sample accounts for belongs to code that the timer did not reach. The time before a
    // thread has its timer and after main() is never sampled, and does not count. Since ticks hit the rest
    // only on average, a gap is reported only if it exceeds three standard deviations at a tick of 4 ms.
    Nanoseconds missing = cpu_time_ - probe_.time_before_announcements() - time_after_main_;
    for (const std::uint64_t weight : recording_.weights().amounts)
      missing -= static_cast<Nanoseconds>(weight);
    const double noise = 3 * std::sqrt(static_cast<double>(cpu_time_) * 4 * kMillisecond);
    if (missing < cpu_time_ / 10 || static_cast<double>(missing) < noise) return;
    // With CPPBENCH_START, the missing time may lie outside the measured regions, so it is only noted and
    // gets no row in the profile.
    const bool narrowed = recording_.measured_phase() == format::RunPhase::in_region;
    if (!narrowed) recording_.unsampled_time("[not sampled]", missing);
    recording_.note(format::Note::time_not_sampled,
                    as_percent(static_cast<double>(missing) / static_cast<double>(cpu_time_)));
  }

  const Job& job_;
  const Program& program_;
  SamplingPlan plan_;
  bool may_trace_ = !ptrace_refusal();
  ControlFile control_;
  Recording recording_;
  ProbeFeed probe_;
  Runner runner_;
  std::optional<PerfSource> perf_;
  std::optional<StopSampler> strays_;
  std::optional<WaitSampler> waits_;
  std::optional<TaskPoller> poller_;
  Watchers watchers_;
  bool had_wait_stacks_ = false;

  Nanoseconds began_ = now_ns();
  std::vector<format::Message> replies_;
  bool failed_ = false;
  bool timed_out_ = false;
  Nanoseconds cpu_time_ = 0;
  Nanoseconds time_after_main_ = 0;
};

/// Tries the plan on the first few runs. If they show that another would suit the program better, returns
/// that one, to start again with. Otherwise completes the recording and returns nothing.
std::optional<SamplingPlan> sample_with(const Job& job, const SamplingPlan& plan, bool is_last_chance) {
  constexpr std::uint64_t kTrialSamples = 300;
  const auto samples = static_cast<std::uint64_t>(job.request.number("samples"));
  const Nanoseconds time = job.request.number("max_time_ns");
  SampledRuns runs(job, plan);
  const bool is_short = runs.run_once() < job.request.number("least_run_ns");
  if (job.request.has("rank")) runs.add_trial_to_reply();
  if (is_short || job.request.has("rank")) {
    runs.finish();
    return std::nullopt;
  }
  runs.run_until(std::min(samples, kTrialSamples), std::min(time, 300 * kMillisecond));
  if (auto better = is_last_chance ? std::nullopt : runs.better_plan()) return better;
  runs.run_until(samples, time);
  runs.finish();
  return std::nullopt;
}

}  // namespace

void record_samples(const Job& job) {
  const SamplerWish wish = sampler_wish(job.request);
  const PerfEvent event = find_perf_event(job.request.text("event"));
  if (wish == SamplerWish::timer && !event.is_time())
    throw Failure("the timer sampler can sample only CPU time. The event '" + event.name + "' needs perf.");

  std::optional<SamplingPlan> plan = SamplingPlan{};
  if (wish != SamplerWish::timer) plan->perf = first_perf_plan(event);
  if (job.request.has("plan")) plan = plan_from_message(job.request.nested("plan"), event);
  for (int tried = 1; plan; ++tried) {
    try {
      if (plan->perf && job.program().emulated)
        throw PerfRefused("perf would sample the emulator, not the program");
      plan = sample_with(job, *plan, tried >= kMostSamplingPlans);
    } catch (const PerfRefused& refusal) {
      if (!event.is_time())
        throw Failure("the event '" + event.name + "' needs perf, but " + refusal.what() + ".");
      if (wish == SamplerWish::perf)
        throw Failure(refusal.what() +
                      std::string(". Set CPPBENCH_SAMPLER=auto to let the timer sampler take over."));
      plan = SamplingPlan{std::nullopt, refusal.what()};
    }
  }
}

}  // namespace cppbench::agent
