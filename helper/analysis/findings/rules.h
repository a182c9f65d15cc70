#pragma once

#include <functional>
#include <span>

#include "analysis/findings/findings.h"
#include "symbols/code/source_line.h"

namespace cppbench::analysis {

/// A line of one of the user's functions.
struct UserLine {
  symbols::FunctionId function = 0;
  std::string file;
  std::uint32_t line = 0;

  auto operator<=>(const UserLine&) const = default;
};

/// What a rule suspects. It becomes a finding if enough time is at stake.
struct Suspicion {
  UserLine place;
  double at_stake_ns = 0;  // in one run, or one iteration of a case
  Warning evidence;
};

/// What the rules look at. The profile has enough samples of time.
struct Measurements {
  const Profile& profile;
  const Evidence& evidence;
  const KeptCode& code;
  symbols::Symbolizer& symbolizer;
  double least_at_stake_ns;  // for a finding

  /// Where a stack leaves the user's code or, with `function`, where it leaves that one.
  std::optional<UserLine> user_line_of(std::span<const symbols::LocationId> stack,
                                       std::optional<symbols::FunctionId> function = {}) const;

  using FunctionTest = std::function<bool(symbols::FunctionId)>;
  bool passes_through(std::span<const symbols::LocationId> stack, const FunctionTest& test) const;
  /// The time of the samples whose stacks pass through such a function, by their user_line_of.
  std::map<UserLine, double> time_through(const FunctionTest& test,
                                          std::optional<symbols::FunctionId> function = {}) const;
};

std::optional<UserLine> heaviest_line(const std::map<UserLine, double>& times);

// In code_rules.cpp.
std::vector<Suspicion> scalar_loops(const Measurements& measured);
std::vector<Suspicion> missing_loads(const Measurements& measured);
std::vector<Suspicion> mispredicted_branches(const Measurements& measured);

// In call_rules.cpp.
std::vector<Suspicion> small_allocations(const Measurements& measured);
std::vector<Suspicion> small_system_calls(const Measurements& measured);
std::vector<Suspicion> contended_locks(const Measurements& measured);
std::vector<Suspicion> quadratic_calls(const Measurements& measured);

}  // namespace cppbench::analysis
