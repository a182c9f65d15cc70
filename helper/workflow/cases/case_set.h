#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "workflow/cases/case_runner.h"
#include "workflow/cases/focus.h"
#include "workflow/cases/harnesses.h"
#include "workflow/cases/layouts.h"
#include "workflow/cases/listing.h"
#include "workflow/long_runs.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

/// The cases of a benchmark that are to be measured: those of its harness or its loops, or else its whole
/// program, for each combination of its parameters.
class CaseSet {
 public:
  /// Builds the timed variants and finds the cases. `before_first_run` is called once for each combination
  /// that will run, while that one is selected.
  CaseSet(Workbench& workbench, std::optional<project::Baseline> baseline,
          const std::function<void()>& before_first_run);

  /// A whole program without parameters is one case with an empty name.
  analysis::Suite measure(const std::optional<FirstRun>& first_run = std::nullopt);

  bool is_one_program() const {
    return !has_iterations() && cases_.size() == 1 && cases_.front().outcome.name.empty();
  }

  /// Whether the cases are parts of a process.
  bool has_iterations() const { return source_.has_value(); }

  /// How to profile such a case. Nothing if it does not run on that side.
  std::optional<CaseFocus> focus_on(const std::string& name, project::Side side);

 private:
  /// What is known of a combination's program, beside what CaseRunner needs.
  struct ProgramFacts {
    BySide<std::optional<project::BuildFacts>> builds;
    device::Launch launch;  // the candidate's
    analysis::InvocationFacts invocation;
    std::vector<std::string> added_arguments;
  };

  bool is_compared() const { return baseline_ && baseline_->exists; }
  device::Launch launch_of(std::size_t program, project::Side side);
  void add_listed_cases(std::size_t program);
  Listing list_side(std::size_t program, project::Side side);
  void add_case(Case added, std::size_t program);
  void define(std::size_t program);
  void define_anew();
  void calibrate();
  void warm_up_and_measure();
  bool keep_new_caches_apart(std::chrono::system_clock::time_point start);
  void describe(Case& measured, const device::Machine& machine);
  void add_failures_outside_cases(analysis::Suite& suite);

  Workbench& workbench_;
  std::optional<project::Baseline> baseline_;
  project::RunPlan plan_;
  bool may_check_by_another_run_ = true;
  std::optional<CaseSource> source_;
  TimingTraits traits_;
  std::vector<CaseProgram> programs_;  // one for each combination
  std::vector<ProgramFacts> facts_;    // likewise
  std::vector<Case> cases_;
  CaseRunner runner_;
  std::optional<Layouts> layouts_;
};

}  // namespace cppbench::workflow
