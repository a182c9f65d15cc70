#include "recording/trace/reader.h"

#include <limits>

#include "recording/trace/lane_source.h"
#include "recording/trace/observations.h"
#include "support/interrupt.h"

namespace cppbench::recording::trace {

Reader::Reader(const Trace& trace) : merge_(trace) {
  for (const Part& part : trace.parts) {
    for (const Lane& lane : part.lanes) sources_.push_back(std::make_unique<LaneSource>(lane, part, merge_));
    for (const TraceFile& file : part.observations)
      sources_.push_back(observation_source(file, part, merge_));
  }
  for (std::size_t source = 0; source < sources_.size(); ++source) waiting_.emplace(0, source);
}

std::span<const Event> Reader::next() {
  throw_if_interrupted();
  batch_.clear();
  while (!waiting_.empty() && !batch_.full()) {
    const std::size_t earliest = waiting_.top().second;
    waiting_.pop();
    // A thread that has the CPU to itself is read in one stretch, without a turn through the queue.
    const std::uint64_t limit_ns =
        waiting_.empty() ? std::numeric_limits<std::uint64_t>::max() : waiting_.top().first;
    if (const auto next_ns = sources_[earliest]->read(batch_, limit_ns)) waiting_.emplace(*next_ns, earliest);
  }
  return batch_.events();
}

}  // namespace cppbench::recording::trace
