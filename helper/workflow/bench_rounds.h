#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "analysis/bench/stopping_rule.h"
#include "device/agent.h"
#include "support/error.h"

namespace cppbench::workflow {

/// A run crashed, timed out or exited with another code.
class RunFailed : public Error {
 public:
  using Error::Error;
};

/// What the rounds need of the world, so that a test can give them exact times.
struct RoundExecutor {
  std::function<std::vector<device::RunResult>(std::span<const device::ProgramId>)> run;
  std::function<double()> seconds;
  std::function<void(const std::string&)> progress;
};

/// The programs of one round. A comparison has several such layouts, and draws one for each pair.
struct RoundLayout {
  device::ProgramId candidate = 0;
  std::optional<device::ProgramId> baseline;
};

using analysis::Rounds;

/// Runs rounds in batches. A batch is one message to the agent, and nothing of ours runs while it lasts.
/// A run that fails is thrown as RunFailed.
class RoundRunner {
 public:
  RoundRunner(RoundExecutor executor, std::vector<RoundLayout> layouts, analysis::Metrics metrics,
              std::uint64_t seed);

  Rounds warm_up(std::size_t count);
  std::pair<Rounds, analysis::StopCause> measure(analysis::StoppingRule& rule);

 private:
  void run_batch(std::size_t count, std::string_view noun, Rounds& rounds);

  RoundExecutor executor_;
  std::vector<RoundLayout> layouts_;
  analysis::Metrics metrics_;
  std::mt19937_64 random_;
};

}  // namespace cppbench::workflow
