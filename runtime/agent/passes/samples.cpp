#include <sys/utsname.h>

#include <algorithm>
#include <cmath>

#include "agent/passes/passes.h"
#include "agent/passes/sampling_plan.h"
#include "agent/record/elf_file.h"
#include "agent/runner.h"
#include "agent/trace/stop_sampler.h"
#include "agent/trace/tracee.h"
#include "agent/trace/wait_sampler.h"

namespace cppbench::agent {
namespace {

/// Older kernels raise a CPU timer's signal at the tick, which can interrupt a system call. There the timers
/// run on user time, whose ticks never fall inside one.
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

/// The runs of a program under one plan, and their recording.
class SampledRuns {
 public:
  SampledRuns(const Job& job, const SamplingPlan& plan)
      : job_(job),
        program_(job.program()),
        plan_(plan),
        control_(job.folder(), format::Pass::samples, job.request.texts("setting"), true),
        recording_(job.folder(), program_.executable),
        probe_(control_, recording_, !plan.perf),
        runner_(job.conversation) {
    if (machine_of(program_.executable) == machine_of("") && !program_.emulated) recording_.add_vdso();
    if (plan.perf) {
      watchers_.push_back(&perf_.emplace(*plan.perf, PerfTarget{}, recording_, probe_));
      had_wait_stacks_ = perf_->has_waits();
      if (plan.perf->event->is_time()) control_.shared().stagger_period_ns = plan.perf->period;
      control_.shared().staggers_threads = plan.staggers_threads ? 1 : 0;
    } else {
      control_.shared().timer = safe_timer_clock();
    }
    watchers_.push_back(&probe_);
    if (!program_.emulated) watch_through_proc();
  }

  /// Runs at least once.
  void run_until(std::uint64_t samples, Nanoseconds time) {
    while (replies_.empty() || (!failed_ && measured_samples() < samples && now_ns() - began_ < time))
      run_once();
  }

  std::optional<SamplingPlan> better_plan() const {
    if (!perf_ || failed_) return std::nullopt;
    return agent::better_plan(plan_, trial(), sampler_wish(job_.request));
  }

  void finish() {
    const bool has_waits = (perf_ && perf_->has_waits()) || waits_;
    recording_.facts().add("has_waits", has_waits ? 1 : 0);
    perf_ ? describe_perf() : describe_timer();
    recording_.finish();
    for (const format::Message& reply : replies_) job_.conversation.reply(reply);
  }

 private:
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

  /// No syscalls pass will find them.
  bool needs_waits() const { return job_.request.number("needs_waits") != 0 || !may_trace_; }

  /// Another program that ours runs, or a thread that was started behind the probe's back.
  std::optional<Nanoseconds> choose_stray(const PolledTask& task) {
    ProbeFeed::Thread* thread = probe_.find_thread(task.id.tid);
    // A thread that has only just begun may be about to announce itself.
    if (thread == nullptr)
      return task.cpu_time >= 5 * kMillisecond ? std::optional<Nanoseconds>(0) : std::nullopt;
    // Exec takes the timer away, and nearly always changes the name.
    const bool may_have_exec =
        task.id.tid == task.id.pid && (task.is_new || task.renamed) && thread->name != task.stat.name;
    if (may_have_exec && read_text(task_file(task.id, "maps")).find(control_.path()) == std::string::npos)
      thread->lost_timer = true;
    return thread->lost_timer ? std::optional(thread->weights.given()) : std::nullopt;
  }

  void run_once() {
    const Run run = runner_.run(program_, control_, watchers_);
    replies_.push_back(run.to_message());
    failed_ = run.failure.has_value();
    cpu_time_ += run.cpu_time();
    if (run.probe.main_ended_ns != 0)
      time_after_main_ += run.end.time - static_cast<Nanoseconds>(run.probe.main_ended_ns);
  }

  std::uint64_t measured_samples() const { return recording_.samples()[recording_.measured_phase()]; }

  SamplingTrial trial() const {
    const bool gave_up_waits = had_wait_stacks_ && !perf_->has_waits() && needs_waits();
    PerfFindings findings = perf_->findings();
    // No reason to change samplers, if the timer would not see the kernel either.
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
    const bool sees_kernel = control_.shared().timer == format::TimerClock::user_and_system;
    recording_.describe_timer_sampler(sees_kernel);
    if (!plan_.why_timer.empty()) recording_.note(format::Note::timer_sampler_used, plan_.why_timer);

    if (probe_.time_between_ticks() > cpu_time_ / 4) {
      recording_.note(format::Note::coarse_ticks);
    }

    // Ticks account for the time only on average, and none fall after a process has begun to exit.
    Nanoseconds missing = cpu_time_ - probe_.time_before_announcements() - time_after_main_;
    for (const std::uint64_t weight : recording_.weights().amounts)
      missing -= static_cast<Nanoseconds>(weight);
    const double noise = 3 * std::sqrt(static_cast<double>(cpu_time_) * 4 * kMillisecond);
    if (missing < cpu_time_ / 10 || static_cast<double>(missing) < noise) return;
    // It may as well lie outside the regions.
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
  Nanoseconds cpu_time_ = 0;
  Nanoseconds time_after_main_ = 0;
};

/// Returns the plan to start again with, or nothing once the recording is made.
std::optional<SamplingPlan> sample_with(const Job& job, const SamplingPlan& plan, bool is_last_chance) {
  constexpr std::uint64_t kTrialSamples = 300;
  const auto samples = static_cast<std::uint64_t>(job.request.number("samples"));
  const Nanoseconds time = job.request.number("max_time_ns");
  SampledRuns runs(job, plan);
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

  constexpr int kMostPlans = 4;
  std::optional<SamplingPlan> plan = SamplingPlan{};
  if (wish != SamplerWish::timer) plan->perf = first_perf_plan(event);
  for (int tried = 1; plan; ++tried) {
    try {
      if (plan->perf && job.program().emulated)
        throw PerfRefused("perf would sample the emulator, not the program");
      plan = sample_with(job, *plan, tried >= kMostPlans);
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
