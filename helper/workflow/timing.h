#pragma once

#include <map>
#include <optional>
#include <string>

#include "store/update.h"
#include "support/error.h"
#include "workflow/cases/case_set.h"

namespace cppbench::workflow {

/// A run of a whole program crashed, timed out or exited with another code.
class RunFailed : public Error {
 public:
  using Error::Error;
};

/// The timing of one benchmark: of its whole program, or of its cases.
class Timing {
 public:
  explicit Timing(Workbench& workbench) : workbench_(workbench) {}

  /// Measures every case. The failure of a run is thrown if the whole program is the only case, and is
  /// otherwise that case's result. If it is the only case, `run_first` may start it before the timing does.
  void measure(const std::optional<project::Baseline>& baseline,
               const std::function<std::optional<FirstRun>()>& run_first = {});

  /// Takes the stored timing instead, if that is current. It measures nothing against a baseline.
  bool reuse(const store::Update& update);
  bool is_reused() const { return is_reused_; }

  void put_into(store::Update& update, store::CommandKind origin);

  const report::Outcome& outcome() const { return outcome_; }

  /// Those that measure() or reuse() has found.
  CaseSet& cases() { return *cases_; }

  /// What the runs so far were of, with the values of the combination that is selected.
  store::Subject subject();

  /// Fails, as one whose cause is stored already, if a case could not run.
  void require_all_cases() const;

 private:
  store::InputWatch& watch();
  store::Subjects subjects();

  Workbench& workbench_;
  std::map<std::string, store::InputWatch> watches_;  // by combination
  std::optional<CaseSet> cases_;
  report::Outcome outcome_;
  bool is_reused_ = false;
};

}  // namespace cppbench::workflow
