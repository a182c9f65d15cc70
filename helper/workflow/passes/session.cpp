#include "workflow/passes/session.h"

#include <tuple>

#include "analysis/annotate/hot_remarks.h"
#include "analysis/annotate/kept_code.h"
#include "analysis/findings/findings.h"
#include "recording/agent_recording.h"
#include "report/facts_json.h"
#include "support/console.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "support/timestamps.h"
#include "support/warnings/cases.h"
#include "support/warnings/profile.h"
#include "workflow/cases/harnesses.h"

namespace cppbench::workflow {
namespace {

// Hooks and ptrace can slow a program this much, and TIMEOUT is meant for a plain run.
constexpr double kSlowdownAllowed = 200;

// perf takes enough samples in this time for shares within five points.
constexpr double kLeastSamplingSeconds = 0.3;

void run_pass(format::Pass pass, PassSession& session) {
#define PASS(name, in_all, help) \
  if (pass == format::Pass::name) return run_##name##_pass(session);
#include "format/passes.def"
#undef PASS
}

}  // namespace

PlainRuns plain_runs_of(const analysis::SideResult& side) {
  return {side.summary.median_ns, side.typical(analysis::kProcessTime).value_or(0),
          side.typical(analysis::kCpuTime).value_or(0), side.typical(analysis::kPeakMemory)};
}

std::map<std::string, analysis::PassOutcome> all_passes_off(const std::string& reason) {
  std::map<std::string, analysis::PassOutcome> outcomes;
  for (const format::PassRow& row : format::kProfilePasses)
    if (row.in_all) outcomes[row.name] = {analysis::PassOutcome::Status::off, reason};
  return outcomes;
}

void write_draft(analysis::Profile& profile, Json context, TimelineResult& timeline,
                 const analysis::Evidence& evidence, symbols::Symbolizer& symbolizer,
                 const store::ProfileDraft& draft, std::span<const fs::path> remark_folders) {
  profile.time = timestamp_now();
  profile.quality.partial |= timeline.partial;
  add_warnings(profile.quality.warnings, timeline.warnings);
  for (auto member = timeline.members.begin(); member != timeline.members.end(); ++member)
    context[member.key()] = std::move(*member);
  std::optional<analysis::KeptCode> code;
  if (evidence.sampled || evidence.simulated) {
    code = analysis::keep_code(symbolizer, profile, evidence);
    analysis::keep_hot_remarks(remark_folders, profile, *code);
    profile.findings = analysis::find_causes(profile, evidence, *code, symbolizer);
  }
  draft.write(profile, std::move(context), code);
}

PassSession::PassSession(Workbench& workbench, project::Side side, project::ProfilePlan plan,
                         std::optional<PlainRuns> plain, std::optional<CaseFocus> focus,
                         const store::Update& update)
    : workbench_(workbench),
      side_(side),
      plan_(std::move(plan)),
      focus_(std::move(focus)),
      sampling_seconds_(workbench.benchmark().runs.max_time_s),
      draft_(update.draft_profile(side)),
      name_(update.destination().name),
      outcomes_(all_passes_off("it was not asked for; CPPBENCH_PASSES chooses the passes")) {
  if (plain) set_plain(std::move(*plain));
  std::tie(timed_, timed_launch_) = workbench_.prepare(side_, project::VariantKind::timed);
  symbolizer_.emplace(symbols::BinarySearch{
      .host_copy = [&device = workbench_.device()](
                       const std::string& path,
                       const std::string& build_id) { return device.host_copy(path, build_id); },
      .source_roots = {timed_.source_root},
      .source_mirror = timed_.mirror});
}

void PassSession::share_time_among(std::size_t cases) {
  is_one_of_many_ = cases > 1;
  sampling_seconds_ = std::min(
      sampling_seconds_, std::max(sampling_seconds_ / static_cast<double>(cases), kLeastSamplingSeconds));
}

void PassSession::run(format::Pass pass) {
  using Status = analysis::PassOutcome::Status;
  try {
    run_pass(pass, *this);
    outcomes_[format::pass_name(pass)] = {Status::done};
  } catch (const std::exception& error) {
    throw_if_interrupted();
    outcomes_[format::pass_name(pass)] = {Status::failed, error.what()};
  }
}

void PassSession::take_samples(analysis::Observations sampled) {
  evidence_.sampled = std::move(sampled);
  outcomes_[format::pass_name(format::Pass::samples)] = {analysis::PassOutcome::Status::done};
}

std::vector<format::Pass> PassSession::passes_left() const {
  std::vector<format::Pass> left;
  for (const format::Pass pass : plan_.passes) {
    const auto outcome = outcomes_.find(format::pass_name(pass));
    if (outcome == outcomes_.end() || outcome->second.status == analysis::PassOutcome::Status::off)
      left.push_back(pass);
  }
  return left;
}

void PassSession::run_all() {
  for (const format::Pass pass : passes_left()) run(pass);
}

std::optional<FirstRun> PassSession::sample_first_run() {
  device::RecordRequest request = sampling_request(*this);
  request.least_run_s = long_run_seconds(workbench_.benchmark().runs);
  announce(format::Pass::samples, "Running the program once, with sampling");
  FirstRun first{.began = std::chrono::system_clock::now()};
  try {
    const device::Recorded recorded = record(timed_program(false), request);
    if (recorded.runs.back().failure) return std::nullopt;
    first.process_ns = static_cast<double>(recorded.runs.front().process_ns);
    if (first.process_ns >= 1e9 * request.least_run_s) take_samples(reduce(recorded));
  } catch (const Error&) {
    throw_if_interrupted();
    return std::nullopt;  // the samples pass will meet it again, and report it
  }
  return first;
}

void PassSession::set_plain(PlainRuns plain) {
  plain_ = std::move(plain);
  if (focus_) plain_->process_ns = focus_->process_ns();
}

analysis::Profile PassSession::joined() {
  workbench_.stages().begin("analysis");
  analysis::Profile profile = analysis::join_passes(evidence_, *symbolizer_);
  profile.name = name_;
  profile.per_iteration = focus_.has_value();
  // Two counted runs of a harness may well agree, although it made far more iterations without hooks.
  if (const auto harness = focus_ ? std::nullopt : timing_traits(timed_).harness) {
    profile.same_work = false;
    add_warnings(profile.quality.warnings, {warnings::kHarnessTimesItself(*harness)});
  }
  profile.build_id = timed_.facts.id;
  if (plain_) {
    profile.median_ns = plain_->median_ns;
    profile.median_time = plain_->earlier_time;
  }
  profile.passes = outcomes_;
  if (program_failure_) {
    profile.quality.partial = true;
    profile.quality.warnings.push_back(warnings::kPartialProfile(*program_failure_));
  }
  return profile;
}

analysis::Profile PassSession::finish(const store::Subject& subject) {
  analysis::Profile profile = joined();
  profile.invocation_id = subject.invocation_id;
  const device::Machine machine = workbench_.device().describe();
  add_warnings(profile.quality.warnings, timed_.facts.warnings);
  add_warnings(profile.quality.warnings, machine.warnings);
  write_draft(profile,
              {{"build", report::build_to_json(timed_.facts)},
               {"machine", report::machine_to_json(machine)},
               {"stages", report::stages_to_json(workbench_.stages().finish())}},
              timeline_, evidence_, *symbolizer_, draft_, timed_.remark_folders);
  return profile;
}

device::ProgramId PassSession::timed_program(bool is_slowed) {
  return is_slowed ? define_slowed(timed_launch_) : define(timed_launch_);
}

device::ProgramId PassSession::instrumented_program(bool is_throttled) {
  if (!std::exchange(instrumented_tried_, true))
    instrumented_ = workbench_.prepare(side_, project::VariantKind::instrumented).second;
  if (!instrumented_) fail("the instrumented variant did not build");
  instrumented_->is_throttled = is_throttled;
  return define_slowed(*instrumented_);
}

device::ProgramId PassSession::define(const device::Launch& launch) {
  return workbench_.agent().define(focus_ ? focus_->applied_to(launch) : launch);
}

device::ProgramId PassSession::define_slowed(device::Launch launch) {
  if (plain_) launch.invocation.timeout_s += kSlowdownAllowed * plain_->process_ns / 1e9;
  return define(launch);
}

device::Recorded PassSession::record(device::ProgramId program, const device::RecordRequest& request) {
  device::Recorded recorded =
      workbench_.agent().record(program, focus_ ? focus_->applied_to(request) : request);
  if (focus_) recorded.iterations = focus_->settle(recorded.runs);
  return recorded;
}

void PassSession::announce(format::Pass pass, std::string_view activity) {
  if (!is_one_of_many_) console::status(activity);
  workbench_.stages().begin(format::pass_name(pass));
}

// A run that fails only in this pass did part of the work, and its figures would be wrong beside the others'.
// If the program fails in a plain run too, that part is all there is to show.
void PassSession::check_run(const device::Recorded& recorded, const Warnings& explanations) {
  const std::optional<std::string>& failure = recorded.runs.back().failure;
  if (!failure) return;
  if (plain_) fail("{}", trim(join(texts_of(explanations), "\n") + '\n' + *failure));
  if (!program_failure_) program_failure_ = failure;
}

analysis::Observations PassSession::observe(device::ProgramId program, const device::RecordRequest& request,
                                            analysis::StackChoice choice) {
  const device::Recorded recorded = record(program, request);
  check_run(recorded);
  return reduce(recorded, choice);
}

analysis::Observations PassSession::reduce(const device::Recorded& recorded, analysis::StackChoice choice) {
  workbench_.stages().begin("symbols");
  choice.is_of_case = focus_.has_value();
  analysis::StackCollector collector(*symbolizer_, "", choice);
  for (const device::RecordedPart& part : recorded.parts()) {
    if (part.rank) collector.begin_rank(*part.rank);
    recording::read_agent_recording(part.folder, collector);
  }
  analysis::Observations observations = std::move(collector).finish();
  if (const std::vector<device::Rank>& ranks = recorded.runs.front().ranks; ranks.size() > 1) {
    observations.runs = recorded.runs.size();
    observations.ranks.resize(ranks.size());
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) observations.ranks[rank].host = ranks[rank].host;
    // Beside ranks that call CPPBENCH_START, one that does not would seem to be idle.
    const auto is_unmeasured = [&](const device::Rank& rank) {
      return rank.has_replied && rank.narrowed != recorded.runs.front().narrowed;
    };
    if (std::ranges::any_of(ranks, is_unmeasured)) observations.ranks.clear();
  }
  observations.iterations = recorded.iterations;
  return observations;
}

}  // namespace cppbench::workflow
