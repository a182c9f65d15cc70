// Reads, analyses and draws a trace made from the input. It starts from whole files, so no corpus is needed:
// the input is a list of pieces, each of which adds records to a file or overwrites part of one.

#include <cstdlib>
#include <map>
#include <numeric>

#include "../unit/recording/trace_builder.h"
#include "analysis/timeline/timeline.h"
#include "recording/trace/observations.h"
#include "report/timeline/formats.h"
#include "report/timeline/paraver_layout.h"
#include "support/error.h"

namespace cppbench::test {
namespace {

using recording::trace::EventKind;

class TraceFromInput {
 public:
  explicit TraceFromInput(std::string_view input) {
    builder_.observations = "CBTO" + bytes_of(format::trace::kVersion);
    while (input.size() >= 3) {
      const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(input[index]); };
      const std::string piece(input.substr(3, byte(2) % 32));
      apply(byte(0), byte(1), piece);
      input.remove_prefix(3 + piece.size());
    }
    for (std::size_t lane = 0; lane < 2; ++lane) builder_.add(lanes_[lane].file().substr(0, cut_));
    builder_.calibration = lanes_[2].file();
  }

  const TraceBuilder& builder() const { return builder_; }

 private:
  void apply(std::uint8_t action, std::uint8_t number, const std::string& piece) {
    LaneBuilder& lane = lanes_[(action >> 4) % lanes_.size()];
    std::uint64_t value = 0;
    piece.copy(reinterpret_cast<char*>(&value), sizeof value);
    const auto overwrite = [&](char* bytes, std::size_t size) {
      piece.copy(bytes + number % size, size - number % size);
    };
    switch (action % 16) {
      case 0:
        return overwrite(reinterpret_cast<char*>(&lane.header), sizeof lane.header);
      case 1:
        return overwrite(builder_.index.data(), builder_.index.size());
      case 2:
        return overwrite(builder_.observations.data(), builder_.observations.size());
      case 3:
        cut_ = number + (piece.empty() ? 0 : format::trace::kSmallBufferEnd);
        break;
      case 4:
        lane.move_out();
        break;
      case 5:
      case 6:
        observe(number, value);
        break;
      case 7:
        for (int call = 0; call < number; ++call) lane.enter(call % 10, 20).leave(value % 100);
        break;
      case 8:
        lane.at(now_ += number);
        break;
      case 9:
      case 10:
        lane.raw(piece);
        break;
      default:
        lane.record(static_cast<format::trace::Kind>(1 + number % 17), number / 17 % 4, value);
    }
  }

  void observe(std::uint8_t number, std::uint64_t value) {
    using recording::trace::Observation;
    const auto kind = static_cast<Observation::Kind>(1 + number % 6);
    const auto detail = static_cast<std::uint32_t>(value % 3);
    builder_.observations +=
        bytes_of(Observation{LaneBuilder::kFirstTick + ++now_, 1, number / 6 % 4, detail, 0, kind});
    if (kind == Observation::Kind::named) builder_.observations.append(detail, '\n');
  }

  TraceBuilder builder_;
  std::array<LaneBuilder, 3> lanes_;
  std::size_t cut_ = std::string::npos;
  std::uint64_t now_ = 0;
};

/// What every consumer relies on: time never falls, and whatever begins ends, innermost first.
void check_order_and_nesting(const recording::trace::Trace& trace) {
  recording::trace::Reader reader(trace);
  std::uint64_t latest_ns = 0;
  std::map<std::pair<std::uint32_t, bool>, std::uint32_t> depths;
  for (const recording::trace::Event& event : read_to_end(reader)) {
    if (event.time_ns < std::exchange(latest_ns, event.time_ns)) std::abort();
    if (event.kind > EventKind::zone_cut) continue;
    std::uint32_t& depth = depths[{event.thread, event.kind >= EventKind::zone_begin}];
    const bool begins = event.kind == EventKind::enter || event.kind == EventKind::zone_begin;
    if (event.depth != (begins ? depth++ : --depth)) std::abort();
  }
  for (const auto& [stack, depth] : depths) {
    if (depth != 0) std::abort();
  }
}

void exercise(const TraceBuilder& builder) {
  report::KeptTrace kept{builder.open()};
  check_order_and_nesting(kept.trace);
  kept.labels.functions.assign(kept.trace.functions.size(), "function");
  kept.labels.function_of.resize(kept.trace.functions.size());
  std::iota(kept.labels.function_of.begin(), kept.labels.function_of.end(), 0);
  analysis::timeline::analyse(kept.trace, kept.labels);
  report::paraver::survey(kept.trace);
  OutputFile nowhere("/dev/null");
  report::write_perfetto(kept, nowhere);
  report::write_chrome(kept, nowhere);
}

}  // namespace
}  // namespace cppbench::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const cppbench::test::TraceFromInput input({reinterpret_cast<const char*>(data), size});
  try {
    cppbench::test::exercise(input.builder());
  } catch (const cppbench::Error&) {
    return 0;  // refusing a damaged trace is right
  }
  return 0;
}
