#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/explain/holding_waits.h"
#include "analysis/observations.h"
#include "symbols/stack_resolver.h"

namespace cppbench::analysis {

/// The index of a recording's event. "cycles" also finds "cycles:u": users seldom know the recorder's
/// modifiers.
std::uint32_t find_event(const std::vector<recording::EventType>& events, const std::string& wanted);

struct StackChoice {
  bool outside_main = false;  // in place of what is measured, and with the loader's work
  bool weighs_waits = false;  // finds StackTally::holding_ns, for which memory follows the recording's length
  bool is_of_case = false;    // static constructors and destructors are no part of an iteration
};

/// Unwinds each event as it arrives and keeps only the distinct stacks, so that memory does not follow the
/// length of the recording.
class StackCollector final : public symbols::StackResolver {
 public:
  /// Samples of other events than `event` are passed over. Empty means the recording's first.
  StackCollector(symbols::Symbolizer& symbolizer, std::string event, StackChoice choice = {});

  /// The recording that follows is this rank's. Any number of recordings may follow each other.
  void begin_rank(std::size_t rank);

  void facts(const recording::RecordingFacts& facts) override;
  void run_started() override;
  void sample(const recording::Sample& sample) override;
  void system_call(const recording::SystemCall& call) override;
  void wait(const recording::Wait& wait) override;
  void lost(std::uint64_t samples) override;
  void note(const Warning& warning) override;

  Observations finish() &&;

 private:
  using Index = std::unordered_map<std::string, std::size_t>;

  WaitKind kind_of(const symbols::ResolvedStack& wait);
  bool is_measured(recording::Phase phase, const symbols::ResolvedStack& stack);
  bool is_probes_own_work(const symbols::ResolvedStack& stack);

  template <typename Entry>
  Entry& entry_for(std::vector<Entry>& entries, Index& index, const symbols::ResolvedStack& stack,
                   std::string_view label = {});

  symbols::Symbolizer& symbolizer_;
  std::string wanted_event_;
  StackChoice choice_;
  HoldingWaits holding_;
  std::uint32_t event_index_ = 0;
  std::uint64_t runs_ = 0;
  bool has_facts_ = false;
  Observations observations_;
  std::optional<std::size_t> rank_;
  std::vector<StackOwner> sample_owners_;  // for each of the samples' stacks, in a job
  Index sample_index_, wait_index_, system_call_index_;
  std::map<std::string, SystemCallTotal, std::less<>> unmeasured_calls_;
  std::string key_;
};

}  // namespace cppbench::analysis
