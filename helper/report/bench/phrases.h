#pragma once

#include <string>
#include <vector>

#include "analysis/bench/result.h"
#include "report/bench/grid.h"
#include "support/warning.h"

/// What the terminal and summary.md both say about a result. It is raw text: each makes it safe in its own
/// way.
namespace cppbench::report {

std::string median_phrase(const analysis::RunSummary& summary);  // "8.42 ms ± 0.6%"
std::string change_phrase(const analysis::PairedRatio& ratio);   // "+5.2% (+4.6% to +5.9%)"
std::string ratio_phrase(double ratio);                          // "+5.2%", or "2.31×" from twice on
std::string verdict_phrase(const analysis::PairedRatio& ratio);  // "slower", "more" or "worse"
std::string machine_phrase(const device::Machine& machine);

/// " on cpu, memory", or nothing where only the time failed.
std::string failed_metrics_phrase(const analysis::GateResult& gate);

/// How a headline ends: "; gate passed" and the like, or nothing without a gate.
std::string gate_phrase(const analysis::GateResult& gate);

/// The whole result in one line, without the benchmark's name.
std::string headline_phrase(const analysis::BenchResult& result);

struct LabelledFact {
  std::string label;
  std::string text;
};

/// The candidate's statistics.
std::vector<LabelledFact> statistics_facts(const analysis::BenchResult& result);
/// What was measured, where, and how long that took.
std::vector<LabelledFact> setting_facts(const analysis::BenchResult& result);

Grid comparison_grid(const analysis::BenchResult& result);

/// Those of the result, the builds and the machine, each once.
Warnings bench_warnings(const analysis::BenchResult& result);

}  // namespace cppbench::report
