#pragma once

#include <map>
#include <optional>
#include <string>

#include "analysis/join.h"
#include "analysis/stack_collector.h"
#include "store/update.h"
#include "support/json.h"
#include "workflow/cases/focus.h"
#include "workflow/long_runs.h"
#include "workflow/timeline/staging.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

PlainRuns plain_runs_of(const analysis::SideResult& side);

/// The passes of one profile, and what they share. Each stands alone: its failure is noted, and the next one
/// runs.
class PassSession {
 public:
  /// `plain` is missing if the program failed its plain runs. With `focus`, the profile is that case's.
  PassSession(Workbench& workbench, project::Side side, project::ProfilePlan plan,
              std::optional<PlainRuns> plain, std::optional<CaseFocus> focus, const store::Update& update);

  /// For one of so many cases that are profiled in a row. The passes then run without a word.
  void share_time_among(std::size_t cases);

  void run(format::Pass pass);
  /// Those of the plan that have not run yet, in the order of their table.
  std::vector<format::Pass> passes_left() const;
  void run_all();

  /// Samples the program before it has been timed. If that run is long, it counts as the samples pass.
  /// Nothing if it failed, since only the timing can tell whose fault that was.
  std::optional<FirstRun> sample_first_run();
  void set_plain(PlainRuns plain);

  /// Stands in for the samples pass.
  void take_samples(analysis::Observations sampled);

  /// Joins what the passes have found so far.
  analysis::Profile joined();
  /// The same, and writes it to the draft.
  analysis::Profile finish(const store::Subject& subject);

  const store::ProfileDraft& draft() const { return draft_; }

  // The rest is for the passes.

  Workbench& workbench() { return workbench_; }
  const project::ProfilePlan& plan() const { return plan_; }
  project::Side side() const { return side_; }
  const std::optional<CaseFocus>& focus() const { return focus_; }
  const project::Variant& timed_variant() const { return timed_; }
  symbols::Symbolizer& symbolizer() { return *symbolizer_; }
  analysis::Evidence& evidence() { return evidence_; }
  TimelineResult& timeline() { return timeline_; }
  const std::optional<PlainRuns>& plain() const { return plain_; }
  bool runs_well_alone() const { return plain_.has_value(); }

  /// How long the samples pass may take: MAX_TIME, unless that is shared.
  double sampling_seconds() const { return sampling_seconds_; }

  /// `is_slowed` allows for a pass that makes the program many times slower.
  device::ProgramId timed_program(bool is_slowed);
  device::ProgramId instrumented_program(bool is_throttled = false);

  /// Says what is happening, and books the time from now on under the pass's name.
  void announce(format::Pass pass, std::string_view activity);

  /// As device::Agent::record, but narrowed to the case if there is one.
  device::Recorded record(device::ProgramId program, const device::RecordRequest& request);

  /// Fails if the run failed although the program runs well alone. `explanations` may say why.
  void check_run(const device::Recorded& recorded, const Warnings& explanations = {});

  /// Records a pass that yields stacks, and reduces them.
  analysis::Observations observe(device::ProgramId program, const device::RecordRequest& request,
                                 analysis::StackChoice choice = {});

 private:
  analysis::Observations reduce(const device::Recorded& recorded, analysis::StackChoice choice = {});
  device::ProgramId define(const device::Launch& launch);
  device::ProgramId define_slowed(device::Launch launch);

  Workbench& workbench_;
  project::Side side_;
  project::ProfilePlan plan_;
  std::optional<PlainRuns> plain_;
  std::optional<CaseFocus> focus_;
  double sampling_seconds_;
  bool is_one_of_many_ = false;
  store::ProfileDraft draft_;
  std::string name_;
  project::Variant timed_;
  device::Launch timed_launch_;
  std::optional<device::Launch> instrumented_;
  bool instrumented_tried_ = false;
  std::optional<symbols::Symbolizer> symbolizer_;

  analysis::Evidence evidence_;
  TimelineResult timeline_;
  std::map<std::string, analysis::PassOutcome> outcomes_;
  std::optional<std::string> program_failure_;
};

/// Each row of the table of passes has this function, in a file of its name.
#define PASS(name, in_all, help) void run_##name##_pass(PassSession& session);
#include "format/passes.def"
#undef PASS

/// What the samples pass asks of the agent.
device::RecordRequest sampling_request(PassSession& session);

/// The calls of all ranks, in a recording of the counts pass.
recording::Counts counts_in(const device::Recorded& recorded);

/// Marks every pass of `all` as one that did not run, for this reason.
std::map<std::string, analysis::PassOutcome> all_passes_off(const std::string& reason);

/// Adds the timeline and the findings to the profile, and writes it to the draft with its hot code.
void write_draft(analysis::Profile& profile, Json context, TimelineResult& timeline,
                 const analysis::Evidence& evidence, symbols::Symbolizer& symbolizer,
                 const store::ProfileDraft& draft, std::span<const fs::path> remark_folders = {});

}  // namespace cppbench::workflow
