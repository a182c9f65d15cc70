#pragma once

#include <map>
#include <optional>
#include <string>

#include "store/update.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

/// The timing of one benchmark: of its whole program, or of its cases.
class Timing {
 public:
  explicit Timing(Workbench& workbench) : workbench_(workbench) {}

  /// Measures every case. The failure of a run is thrown if the whole program is the only case, and is
  /// otherwise that case's result.
  void measure(const std::optional<project::Baseline>& baseline);

  /// Takes the stored timing instead, if that is current.
  bool reuse(const store::Update& update);
  bool is_reused() const { return is_reused_; }

  void put_into(store::Update& update, store::CommandKind origin);

  const report::Outcome& outcome() const { return outcome_; }

  /// What the runs so far were of, with the values of the combination that is selected.
  store::Subject subject();

  /// Fails, as one whose cause is stored already, if a case could not run.
  void require_all_cases() const;

 private:
  std::vector<const project::ParameterCase*> chosen_combinations() const;
  std::vector<analysis::CaseResult> measure_combination(const std::optional<project::Baseline>& baseline);
  store::InputWatch& watch();
  store::Subjects subjects();

  Workbench& workbench_;
  std::map<std::string, store::InputWatch> watches_;  // by combination
  report::Outcome outcome_;
  bool is_reused_ = false;
};

}  // namespace cppbench::workflow
