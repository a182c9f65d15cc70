#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "project/benchmark.h"

/// What a profile does differently for a program whose every start is felt.
namespace cppbench::workflow {

/// A run that lasts this long needs no warm-up, and its user is told what is to come.
double long_run_seconds(const project::RunPlan& plan);

/// Such a program is started once for each pass, and never to check on another run.
bool outlasts_max_time(const project::RunPlan& plan, double process_ns);

/// A sampled run that came before the timing.
struct FirstRun {
  std::chrono::system_clock::time_point began;
  double process_ns = 0;
};

/// The timing that follows it.
project::RunPlan plan_after(const FirstRun& first, project::RunPlan plan);

/// How many times the plan starts a program of this length, at least. `sides` is 2 in a comparison.
std::size_t fewest_starts(const project::RunPlan& plan, double process_ns, std::size_t sides);

/// "One run takes 59.0 s. Still to come: 5 runs (`purposes`), in 5 minutes or more".
std::string announcement(double process_ns, std::size_t starts, const std::string& purposes);

}  // namespace cppbench::workflow
