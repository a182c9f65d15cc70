#include "analysis/timeline/sketch.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace cppbench::analysis::timeline {
namespace {

/// More than a screen can show.
constexpr std::size_t kCellsForRow = 2000;

Cell span_cell(std::uint64_t begin_ns, std::uint64_t end_ns, std::uint32_t name) {
  return {begin_ns, end_ns, 1, name, static_cast<double>(static_cast<std::int64_t>(end_ns - begin_ns + 1))};
}

Cell value_cell(std::uint64_t begin_ns, std::uint64_t end_ns, double value) {
  return {begin_ns, end_ns, 1, 0, 0, value, value, value};
}

}  // namespace

[[gnu::always_inline]] inline bool Sketch::merge(Cell& earlier, const Cell& later) const {
  if (later.end_ns - earlier.begin_ns > picture_.resolution_ns) return false;
  earlier.end_ns = later.end_ns;
  earlier.count += later.count;
  earlier.low = std::min(earlier.low, later.low);
  earlier.high = std::max(earlier.high, later.high);
  earlier.last = later.last;
  // Boyer and Moore's vote, weighed by time: a name that fills most of the cell wins.
  earlier.lead += earlier.name == later.name ? later.lead : -later.lead;
  if (earlier.lead < 0) {
    earlier.name = later.name;
    earlier.lead = -earlier.lead;
  }
  return true;
}

[[gnu::always_inline]] inline void Sketch::add(std::vector<Row>& rows, std::size_t index, const Cell& cell) {
  if (index >= rows.size()) rows.resize(index + 1);
  Row& row = rows[index];
  if (row.empty()) {
    ++rows_;
  } else if (cell.begin_ns < row.back().end_ns || merge(row.back(), cell)) {
    return;  // only frames of one kind in two processes overlap, and a row shows the earlier
  }
  row.push_back(cell);
  ++cells_;
  while (cells_ > std::min(kMostCells, kCellsForRow * rows_)) coarsen();
}

[[gnu::always_inline]] inline void Sketch::add_to_thread(std::uint32_t thread, Rows rows, std::size_t depth,
                                                         const Cell& cell) {
  if (thread >= places_.size()) places_.resize(thread + 1);
  std::uint8_t& place = places_[thread];
  if (place == 0) [[unlikely]] {
    place = static_cast<std::uint8_t>(picture_.threads.size() + 1);
    if (place <= kMostThreads) {
      picture_.threads.push_back({thread});
    } else {
      ++picture_.omitted_threads;
    }
  }
  if (place <= kMostThreads) add(picture_.threads[place - 1].*rows, depth, cell);
}

void Sketch::add_span(Rows rows, const Event& event, std::uint32_t name) {
  add_to_thread(event.thread, rows, event.depth, span_cell(event.begin_ns, event.time_ns, name));
}

void Sketch::add_mark(const Event& event) {
  add_to_thread(event.thread, &ThreadPicture::marks, 0, span_cell(event.time_ns, event.time_ns, event.id));
}

void Sketch::add_state(std::uint32_t thread, const StateSpan& span) {
  const auto name = static_cast<std::uint32_t>(span.state);
  add_to_thread(thread, &ThreadPicture::states, 0, span_cell(span.begin_ns, span.end_ns, name));
}

void Sketch::add_frame(std::size_t kind, std::uint64_t begin_ns, std::uint64_t end_ns) {
  if (kind >= kMostFrameKinds) return;
  add(picture_.frames, kind, value_cell(begin_ns, end_ns, static_cast<double>(end_ns - begin_ns)));
}

void Sketch::add_counter(std::size_t counter, const Event& event) {
  if (counter >= kMostCounters || !std::isfinite(event.value)) return;
  add(picture_.counters, counter, value_cell(event.time_ns, event.time_ns, event.value));
}

void Sketch::for_each_row(const std::function<void(Row&)>& visit) {
  for (ThreadPicture& thread : picture_.threads) {
    for (std::vector<Row>* rows : {&thread.states, &thread.calls, &thread.zones, &thread.marks}) {
      std::for_each(rows->begin(), rows->end(), visit);
    }
  }
  std::for_each(picture_.frames.begin(), picture_.frames.end(), visit);
  std::for_each(picture_.counters.begin(), picture_.counters.end(), visit);
}

void Sketch::coarsen() {
  picture_.resolution_ns = std::max<std::uint64_t>(1, 2 * picture_.resolution_ns);
  cells_ = 0;
  for_each_row([&](Row& row) {
    std::size_t kept = 0;
    for (const Cell& cell : row) {
      if (kept == 0 || !merge(row[kept - 1], cell)) row[kept++] = cell;
    }
    row.resize(kept);
    cells_ += kept;
  });
}

Picture Sketch::finish(const Labels& labels, const std::vector<std::string>& names) && {
  // Returns the ids that the rows had, in the order of the names that stand for them now.
  const auto rename = [&](Rows rows, const auto& texts) {
    std::unordered_map<std::uint32_t, std::uint32_t> indices;
    std::vector<std::uint32_t> ids;
    for (ThreadPicture& thread : picture_.threads) {
      for (Row& row : thread.*rows) {
        for (Cell& cell : row) {
          const auto [entry, is_new] = indices.try_emplace(cell.name, picture_.names.size());
          if (is_new) picture_.names.emplace_back(texts[ids.emplace_back(cell.name)]);
          cell.name = entry->second;
        }
      }
    }
    return ids;
  };
  for (const std::uint32_t label : rename(&ThreadPicture::calls, labels.functions))
    picture_.definitions.push_back({label});
  rename(&ThreadPicture::states, kStateNames);
  rename(&ThreadPicture::zones, names);
  rename(&ThreadPicture::marks, names);
  std::sort(picture_.threads.begin(), picture_.threads.end(),
            [](const ThreadPicture& left, const ThreadPicture& right) { return left.thread < right.thread; });
  return std::move(picture_);
}

}  // namespace cppbench::analysis::timeline
