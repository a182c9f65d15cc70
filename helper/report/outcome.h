#pragma once

#include <optional>
#include <string>

#include "analysis/bench/suite.h"
#include "analysis/profile_diff.h"

/// What the store hands to the reports.
namespace cppbench::report {

struct Failure {
  std::string time;  // may be empty
  std::string message;
};

/// How far a folder's timing, or its profile, still holds.
struct Validity {
  std::optional<Warning> outdated;  // the reason, as a clause
  std::optional<Failure> failure;   // of the last command of this kind
};

struct Standing {
  Validity timing;
  Validity profile;
};

/// The timing of one benchmark: of its whole program, of its cases, or none at all.
struct Outcome {
  std::string name;
  std::string label;  // the name and, where another has the same, what tells the two apart
  fs::path folder;
  Standing standing;
  std::optional<analysis::BenchResult> whole;
  std::optional<analysis::Suite> suite;

  bool has_timing() const { return whole || suite; }
  bool is_current() const { return has_timing() && !standing.timing.outdated; }
  const analysis::GateResult& gate() const { return whole ? whole->gate : suite.value().gate; }
  bool gate_failed() const { return (whole && whole->failed()) || (suite && suite->failed()); }
  bool failed() const { return gate_failed() || standing.timing.failure; }
  std::string time() const { return whole ? whole->time : suite ? suite->time : ""; }

  /// The whole program's result, or each measured case's.
  std::vector<const analysis::BenchResult*> results() const;
};

/// " of 2027-01-01 07:40 UTC"; nothing where the time is not known.
std::string dated(const std::string& time);

/// That the last command failed, and that the result is out of date. `what` is "timing" or "profile", and
/// `time` is the result's.
Warnings notices_about(const Validity& validity, const std::string& what, const std::string& time);

}  // namespace cppbench::report
