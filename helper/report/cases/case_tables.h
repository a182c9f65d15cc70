#pragma once

#include <string>
#include <vector>

#include "analysis/bench/suite.h"
#include "report/bench/grid.h"

/// How a benchmark's cases are ordered and tabulated, for the terminal, Markdown and the page alike.
namespace cppbench::report {

using CaseList = std::vector<const analysis::CaseResult*>;

/// "slower", "new", "skipped", "more size" and so on. Empty for a case that was only timed.
std::string case_verdict(const analysis::CaseResult& one);

/// Why a case has no result, as a sentence.
std::string absence_phrase(const analysis::CaseResult& one);

struct SortedCases {
  CaseList notable;  // those that failed, changed, came or went; the gravest first
  CaseList rest;     // in their own order
};

SortedCases sort_cases(const analysis::Suite& suite);

/// One row for each of `cases`, whose name is in the first column. The columns are the same for any part of
/// the suite.
Grid case_grid(const analysis::Suite& suite, const CaseList& cases);

Grid scaling_grid(const analysis::Suite& suite);

/// Why the gate failed and why cases did not run, each with the name of its case.
Warnings case_findings(const analysis::Suite& suite);

/// Those of the suite and of its cases, each once. One that only some cases have names them.
Warnings case_warnings(const analysis::Suite& suite);

}  // namespace cppbench::report
