#pragma once

#include <span>
#include <string>

#include "analysis/bench/result.h"

/// Results in the formats of other tools. Each is given at least one result.
namespace cppbench::report {

using BenchResults = std::span<const analysis::BenchResult>;

/// One repetition for each run, so that compare.py can run its U test.
std::string to_google_benchmark(BenchResults results);
/// A baseline is a command of its own, after its candidate.
std::string to_hyperfine(BenchResults results);
/// Bencher Metric Format.
std::string to_bencher(BenchResults results);
/// For the tool `customSmallerIsBetter`.
std::string to_github_action_benchmark(BenchResults results);

}  // namespace cppbench::report
