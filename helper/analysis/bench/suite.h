#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/bench/result.h"
#include "analysis/bench/scaling.h"

/// The result of a benchmark with a harness, loops or parameters. docs/schemas/cases.schema.json describes
/// it.
namespace cppbench::analysis {

enum class CaseStatus : std::uint8_t { measured, skipped, failed, gone };

/// A parameter's value, or an argument of a harness's range.
struct CaseArgument {
  std::string name;
  std::string value;
};

struct CaseResult {
  std::string name;         // no two cases of a benchmark have the same
  std::string combination;  // of parameters, such as "n=1000"; empty without any
  std::string family;       // cases of one family differ only in their arguments
  std::vector<CaseArgument> arguments;
  CaseStatus status = CaseStatus::measured;
  std::string message;  // why it was not measured
  std::string folder;   // relative to the benchmark's; the store chooses it
  std::optional<BenchResult> result;

  bool failed() const { return status == CaseStatus::failed || (result && result->failed()); }
};

/// How the time of cases that differ in one numeric argument grows with it.
struct CaseScaling {
  std::string parameter;
  std::string series;  // what the cases have in common; may be empty
  Scaling fit;
  std::vector<std::string> cases;  // by rising size
  std::vector<double> sizes;

  std::string name() const { return series.empty() ? parameter : parameter + " in " + series; }
};

struct Suite {
  std::string name;
  std::string time;
  std::optional<project::Shard> shard;
  std::vector<CaseResult> cases;
  std::vector<CaseScaling> scaling;
  GateResult gate;  // of the whole: it fails if a case does, or an exponent is too high
  std::optional<double> max_exponent;
  Warnings warnings;

  bool failed() const;
  std::size_t count(CaseStatus status) const;
};

/// Fits the exponents, and judges the whole from them and from the cases. Fails if `max_exponent` is set and
/// there is nothing to fit.
void judge_suite(Suite& suite);

}  // namespace cppbench::analysis
