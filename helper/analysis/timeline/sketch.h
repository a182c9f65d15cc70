#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "analysis/timeline/tracks.h"

namespace cppbench::analysis::timeline {

/// Draws the picture as the events pass. It starts exact, and halves its resolution whenever it has too many
/// cells.
class Sketch {
 public:
  static constexpr std::size_t kMostCells = 20'000;
  static constexpr std::size_t kMostThreads = 64;
  static constexpr std::size_t kCallLevels = 12;
  static constexpr std::size_t kZoneLevels = 8;
  static constexpr std::size_t kMostFrameKinds = 16;
  static constexpr std::size_t kMostCounters = 32;

  /// These two take the event that ends the call or zone.
  void add_call(const Event& event, std::uint32_t label) {
    if (event.depth < kCallLevels) add_span(&ThreadPicture::calls, event, label);
  }
  void add_zone(const Event& event) {
    if (event.depth < kZoneLevels) add_span(&ThreadPicture::zones, event, event.id);
  }
  void add_mark(const Event& event);
  void add_state(std::uint32_t thread, const StateSpan& span);
  void add_frame(std::size_t kind, std::uint64_t begin_ns, std::uint64_t end_ns);
  void add_counter(std::size_t counter, const Event& event);

  Picture finish(const Labels& labels, const std::vector<std::string>& names) &&;

 private:
  using Rows = std::vector<Row> ThreadPicture::*;

  void add_span(Rows rows, const Event& event, std::uint32_t name);
  void add_to_thread(std::uint32_t thread, Rows rows, std::size_t depth, const Cell& cell);
  void add(std::vector<Row>& rows, std::size_t index, const Cell& cell);
  /// Returns false if the two together would be longer than the resolution.
  bool merge(Cell& earlier, const Cell& later) const;
  void coarsen();
  void for_each_row(const std::function<void(Row&)>& visit);

  Picture picture_;
  std::vector<std::uint8_t> places_;  // by thread: 0 if not seen, else 1 more than its index or than the last
  std::size_t cells_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace cppbench::analysis::timeline
