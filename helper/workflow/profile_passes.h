#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "analysis/join.h"
#include "report/folder_update.h"
#include "support/json.h"
#include "workflow/timeline_pass.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

void add_timeline_caveats(const TimelineResult& timeline, analysis::Profile& profile);

/// Runs the passes of one profile. Each stands alone: its failure is noted, and the next one runs.
class ProfilePasses {
 public:
  /// `plain` is missing if the program failed its plain runs.
  ProfilePasses(Workbench& workbench, project::Side side, std::optional<PlainRuns> plain);

  void run(const project::ProfilePlan& plan, report::FolderUpdate& update);

  /// Joins what the passes found.
  analysis::Profile profile();

  const project::BuildFacts& build() const { return timed_.facts; }
  symbols::Symbolizer& symbolizer() { return *symbolizer_; }
  const analysis::Evidence& evidence() const { return evidence_; }
  const std::string& timeline_text() const { return timeline_.text; }
  Json& timeline_members() { return timeline_members_; }

 private:
  void attempt(const std::string& pass, bool wanted, const std::function<void()>& work);
  void sample(const project::ProfilePlan& plan);
  void count();
  void trace_system_calls();
  void trace(const report::FolderUpdate& update);

  device::ProgramId instrumented();
  device::ProgramId define_slowed(device::Launch launch);
  void check_run(const device::Recorded& recorded, const Warnings& explanations = {});
  analysis::Observations observe(device::ProgramId program, const device::RecordRequest& request);

  Workbench& workbench_;
  project::Side side_;
  std::optional<PlainRuns> plain_;
  project::Variant timed_;
  device::Launch timed_launch_;
  std::optional<device::ProgramId> instrumented_;
  bool instrumented_tried_ = false;
  std::optional<symbols::Symbolizer> symbolizer_;

  analysis::Evidence evidence_;
  TimelineResult timeline_;
  Json timeline_members_;
  std::map<std::string, analysis::PassOutcome> outcomes_;
  std::optional<std::string> program_failure_;
};

}  // namespace cppbench::workflow
