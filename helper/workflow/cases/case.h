#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/bench/stopping_rule.h"
#include "analysis/bench/suite.h"
#include "device/agent.h"
#include "recording/case_log.h"

/// A benchmark is a list of cases. A case is a whole process, or a part of one: a loop, or a harness's
/// benchmark. One process can run many of the second kind.
namespace cppbench::workflow {

/// What measuring needs of the world, so that a test can give it exact times.
struct Executor {
  /// As device::Agent::time.
  std::function<std::vector<device::RunResult>(std::span<const device::ProgramId>,
                                               std::span<const std::string>)>
      run;
  std::function<double()> seconds;
  std::function<void(const std::string&)> progress;
  std::function<void(const std::string&)> announce;  // a line that stays; may be empty
};

/// One of a thing for the candidate, and one for the baseline.
template <typename T>
struct BySide {
  T& operator[](project::Side side) { return side == project::Side::candidate ? candidate : baseline; }
  const T& operator[](project::Side side) const {
    return side == project::Side::candidate ? candidate : baseline;
  }

  T candidate{};
  T baseline{};
};

inline constexpr std::array kSides{project::Side::candidate, project::Side::baseline};

/// By the case's id. Later processes omit these cases, so that they harm no others.
using Refusals = std::map<std::uint64_t, recording::Refusal>;

struct ProgramSide {
  /// Definitions of the program that lie differently in memory: for each place of the stack, every link
  /// layout.
  std::vector<device::ProgramId> layouts;
  std::vector<std::size_t> undrawn_links;  // each is drawn once before any is drawn again
  Refusals refusals;
  double overhead_ns = 0;              // of a process, beside its cases
  std::optional<std::string> failure;  // of a process, that was none of its cases' fault
};

/// A program with one choice of the benchmark's parameters.
struct CaseProgram {
  bool is_one_case = true;
  std::size_t link_layouts = 1;
  bool sides_lie_alike = false;  // each function has one address and size on both
  BySide<ProgramSide> sides;
};

/// A case in one side's program.
struct CaseSide {
  format::cases::Order order{};       // for one run of it; unused if the case is a whole process
  double cost_ns = 0;                 // of that run, with its warm-up and set-up
  double first_process_ns = 0;        // if the case is a whole process
  analysis::Readings exact_readings;  // which hold for every run
};

struct Case {
  analysis::CaseResult outcome;
  std::size_t program = 0;
  BySide<std::optional<CaseSide>> sides;
  bool has_threads = false;
  bool is_empty_loop = false;  // its time is the clock's noise, which no number of runs will decide
  int starved_lead = 0;        // the candidate's batches that waited for a core, less those that did not
  analysis::Metrics metrics;
  analysis::Metrics gated;  // those of them that GATE names, and that both sides have
  Warnings warnings;

  analysis::Rounds warmups;
  analysis::Rounds rounds;

  bool is_live() const { return outcome.status == analysis::CaseStatus::measured; }
  bool is_paired() const { return sides.baseline.has_value(); }

  void end(analysis::CaseStatus status, std::string message) {
    outcome.status = status;
    outcome.message = std::move(message);
    outcome.result.reset();
  }
};

}  // namespace cppbench::workflow
