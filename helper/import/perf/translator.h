#pragma once

#include <optional>

#include "import/perf/pending_waits.h"
#include "import/perf/sample_layout.h"

namespace cppbench::import {

/// Turns the kernel's records, in time order, into our events.
class PerfTranslator {
 public:
  /// Tells the sink the recording's facts and symbols.
  PerfTranslator(const PerfHeader& header, recording::EventSink& sink);

  void translate(const PerfRecord& record, std::size_t event, recording::Moment at);
  void finish(std::uint64_t end_ns);

 private:
  recording::RecordingFacts list_events();
  void sample(const PerfRecord& record, std::size_t event, const recording::Moment& at);
  void weigh(recording::Sample sample, std::size_t event, std::uint64_t weight);
  void mapping(const PerfRecord& record, recording::Moment at);
  void compiled_java(const recording::Moment& at, const recording::Mapping& mapping);
  void kernel_mapping(recording::Mapping& mapping);
  void switched(const PerfRecord& record, const recording::Moment& at);

  const PerfHeader& header_;
  recording::EventSink& sink_;
  bool running_kernel_;
  bool same_boot_ = false;
  std::vector<std::optional<std::uint32_t>> listed_as_;  // for each of the header's events
  std::optional<std::size_t> switch_event_;              // its samples are the stacks of waits
  std::map<std::pair<std::uint64_t, std::int32_t>, std::uint64_t> counter_values_;  // by id and thread
  /// By file and address. It is filled when the first such code is met.
  std::map<std::pair<std::string_view, std::uint64_t>, const recording::EmbeddedSymbols::Symbol*>
      compiled_java_;
  PendingWaits waits_;
  std::uint64_t lost_records_ = 0;
  std::uint64_t lost_samples_ = 0;
  bool samples_kernel_ = false;
};

}  // namespace cppbench::import
