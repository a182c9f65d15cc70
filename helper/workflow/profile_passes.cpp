#include "workflow/profile_passes.h"

#include <tuple>

#include "analysis/stack_collector.h"
#include "recording/agent_recording.h"
#include "support/console.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "support/warnings/profile.h"
#include "symbols/hand_overs.h"

namespace cppbench::workflow {
namespace {

// Hooks and ptrace can slow a program this much, and TIMEOUT is meant for a plain run.
constexpr double kSlowdownAllowed = 200;

}  // namespace

void add_timeline_caveats(const TimelineResult& timeline, analysis::Profile& profile) {
  profile.quality.partial |= timeline.partial;
  add_warnings(profile.quality.warnings, timeline.warnings);
}

ProfilePasses::ProfilePasses(Workbench& workbench, project::Side side, std::optional<PlainRuns> plain)
    : workbench_(workbench), side_(side), plain_(std::move(plain)) {
  std::tie(timed_, timed_launch_) = workbench_.prepare(side_, project::VariantKind::timed);
  symbolizer_.emplace(symbols::BinarySearch{
      .host_copy = [&device = workbench_.device()](
                       const std::string& path,
                       const std::string& build_id) { return device.host_copy(path, build_id); },
      .source_roots = {timed_.source_root}});
}

void ProfilePasses::run(const project::ProfilePlan& plan, report::FolderUpdate& update) {
  clear_timeline(update, timeline_members_);
  attempt("samples", plan.passes.contains(format::Pass::samples), [&] { sample(plan); });
  attempt("syscalls", plan.passes.contains(format::Pass::syscalls), [&] { trace_system_calls(); });
  attempt("counts", plan.passes.contains(format::Pass::counts), [&] { count(); });
  attempt("timeline", plan.passes.contains(format::Pass::timeline), [&] { trace(update); });
}

analysis::Profile ProfilePasses::profile() {
  workbench_.stages().begin("analysis");
  analysis::Profile profile = analysis::join_passes(evidence_, *symbolizer_);
  profile.name = workbench_.benchmark().name;
  profile.build_id = timed_.facts.id;
  if (plain_) {
    profile.median_ns = plain_->median_ns;
    profile.invocation_id = plain_->invocation_id;
  }
  profile.passes = outcomes_;
  if (program_failure_) {
    profile.quality.partial = true;
    profile.quality.warnings.push_back(warnings::kPartialProfile(*program_failure_));
  }
  add_timeline_caveats(timeline_, profile);
  return profile;
}

void ProfilePasses::attempt(const std::string& pass, bool wanted, const std::function<void()>& work) {
  using Status = analysis::PassOutcome::Status;
  if (!wanted) {
    outcomes_[pass] = {Status::off, "it was not asked for; CPPBENCH_PASSES chooses the passes"};
    return;
  }
  try {
    work();
    outcomes_[pass] = {Status::done};
  } catch (const std::exception& error) {
    throw_if_interrupted();
    outcomes_[pass] = {Status::failed, error.what()};
  }
}

void ProfilePasses::sample(const project::ProfilePlan& plan) {
  console::status("Sampling");
  workbench_.stages().begin("samples");
  evidence_.sampled = observe(workbench_.agent().define(timed_launch_),
                              {.pass = format::Pass::samples,
                               .sampler = plan.sampler,
                               .event = plan.event,
                               .wanted_samples = static_cast<std::uint64_t>(plan.samples),
                               .max_time_s = workbench_.benchmark().runs.max_time_s,
                               .needs_waits = !plan.passes.contains(format::Pass::syscalls)});
}

void ProfilePasses::trace_system_calls() {
  console::status("Tracing system calls");
  workbench_.stages().begin("syscalls");
  evidence_.system_calls = observe(define_slowed(timed_launch_), {.pass = format::Pass::syscalls});
}

void ProfilePasses::count() {
  const device::ProgramId program = instrumented();
  console::status("Counting calls");
  workbench_.stages().begin("counts");
  device::RecordRequest request{.pass = format::Pass::counts};
  if (const auto limit = workbench_.benchmark().profile.max_contexts)
    request.probe_settings.push_back(fmt::format("MAX_CONTEXTS={}", *limit));
  const device::Recorded recorded = workbench_.agent().record(program, request);
  recording::Counts counts = recording::read_counts(recorded.folder);
  check_run(recorded, counts.notes);
  symbols::discount_hand_overs(counts, *symbolizer_);
  evidence_.counts = std::move(counts);
}

void ProfilePasses::trace(const report::FolderUpdate& update) {
  const device::ProgramId program = instrumented();
  console::status("Recording the timeline");
  timeline_ = run_timeline_pass(workbench_, program, evidence_.counts ? &*evidence_.counts : nullptr,
                                *symbolizer_, update, timeline_members_);
  if (plain_ && timeline_.failure) {
    timeline_.partial = false;  // the trace says so of itself, and the other passes are whole
    fail("{}", *timeline_.failure);
  }
  evidence_.traced = timeline_.durations;
}

device::ProgramId ProfilePasses::instrumented() {
  if (!std::exchange(instrumented_tried_, true))
    instrumented_ = define_slowed(workbench_.prepare(side_, project::VariantKind::instrumented).second);
  if (!instrumented_) fail("the instrumented variant did not build");
  return *instrumented_;
}

device::ProgramId ProfilePasses::define_slowed(device::Launch launch) {
  if (plain_) launch.invocation.timeout_s += kSlowdownAllowed * plain_->process_ns / 1e9;
  return workbench_.agent().define(launch);
}

// A run that fails only in this pass did part of the work, and its figures would be wrong beside the others'.
// If the program fails in a plain run too, that part is all there is to show.
void ProfilePasses::check_run(const device::Recorded& recorded, const Warnings& explanations) {
  const std::optional<std::string>& failure = recorded.runs.back().failure;
  if (!failure) return;
  if (plain_) fail("{}", trim(join(texts_of(explanations), "\n") + '\n' + *failure));
  if (!program_failure_) program_failure_ = failure;
}

analysis::Observations ProfilePasses::observe(device::ProgramId program,
                                              const device::RecordRequest& request) {
  const device::Recorded recorded = workbench_.agent().record(program, request);
  check_run(recorded);
  workbench_.stages().begin("symbols");
  analysis::StackCollector collector(*symbolizer_, "");
  recording::read_agent_recording(recorded.folder, collector);
  return std::move(collector).finish();
}

}  // namespace cppbench::workflow
