#pragma once

#include <string>
#include <vector>

#include "recording/case_log.h"
#include "workflow/cases/case.h"

/// Which cases a benchmark has, what they are called, and which of them are to be measured.
namespace cppbench::workflow {

/// Encodes the orders, but omits the cases that have refused.
std::string orders_despite(const Refusals& refusals, const std::vector<format::cases::Order>& orders);

/// Reads a process's log. If it ended in the middle of a case, that is the case's refusal.
std::vector<recording::LoggedCase> logged_cases(const device::RunResult& run);

struct Listing {
  std::vector<recording::LoggedCase> cases;
  Refusals refusals;
  std::optional<std::string> failure;  // of the process, outside the cases
  std::string output;                  // its end, for a message
};

/// Runs the program, which should capture its output. A case that fails hides those after it, so the program
/// then runs again without that one.
Listing list_cases(const Executor& executor, device::ProgramId program);

/// Gives each case a name of its own, and pairs the sides by it. The candidate's cases come first, in their
/// order, and then those that are gone.
std::vector<Case> pair_cases(const BySide<Listing>& listings);

/// Applies CASES and SHARD. With `keeps_families`, a shard has all of a family or none of it. Fails if the
/// filter matches no case of the candidate.
void select_cases(std::vector<Case>& cases, const project::CaseSelection& selection, bool keeps_families);

/// A case that the candidate refuses is over. One that only the baseline refuses goes on alone.
void refuse_case(Case& refused, project::Side side, const recording::Refusal& refusal);

}  // namespace cppbench::workflow
