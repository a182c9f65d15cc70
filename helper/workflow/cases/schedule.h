#pragma once

#include <cstddef>

#include "project/benchmark.h"
#include "workflow/cases/case_runner.h"

namespace cppbench::workflow {

enum class Change : std::uint8_t { none, found, undecided };

/// What the case's last comparison says, if it had one.
Change change_of(const Case& measured);

/// Decides which cases get another round, and gives each its result.
///
/// Every case is first measured as if it were alone. Among many, some then look changed by chance, so those
/// that look changed or are undecided are measured again. The new runs owe nothing to the luck that chose the
/// case, and so the few that are measured again share the whole benchmark's allowance of false alarms. An
/// unchanged case thus costs the same however many others there are.
class Schedule {
 public:
  /// `rivals` is the number of benchmarks and shards, this one among them, that share that allowance.
  Schedule(CaseRunner& runner, const project::RunPlan& plan, const project::Gate& gate, std::size_t rivals)
      : runner_(runner), plan_(plan), gate_(gate), rivals_(rivals) {}

  void warm_up(const Sweep& cases);

  /// Is given the cases that look changed or undecided. Returns true if it has changed how they run, so that
  /// their results no longer count.
  using SecondThought = std::function<bool(const Sweep&)>;
  void measure(const Sweep& cases, const SecondThought& second_thought = {});

 private:
  /// After the first round of warm-up.
  void announce_if_long(const Sweep& cases) const;
  /// Runs each case until its stopping rule is content. The cases share MAX_TIME.
  void measure_stage(const Sweep& cases, const project::RunPlan& plan, double error_rate,
                     const char* activity);
  void measure_together(const Sweep& cases, const SecondThought& second_thought);

  CaseRunner& runner_;
  const project::RunPlan& plan_;
  const project::Gate& gate_;
  std::size_t rivals_;
};

}  // namespace cppbench::workflow
