#include "analysis/timeline/tracks.h"

#include <cmath>
#include <utility>

namespace cppbench::analysis::timeline {
namespace {

std::optional<Spread> spread_of(const Quantiles& values) {
  if (values.count() == 0) return std::nullopt;
  return Spread{values.min(), values.quantile(0.5), values.quantile(0.95), values.quantile(0.99),
                values.max()};
}

}  // namespace

std::optional<std::uint64_t> FrameClock::boundary(std::int32_t pid, const Event& event) {
  const auto [latest, is_first] = latest_[pid].try_emplace(event.id, event.time_ns);
  if (is_first) return std::nullopt;
  return std::exchange(latest->second, event.time_ns);
}

void ZoneTotals::begin(const Event& event) {
  if (event.thread >= open_.size()) open_.resize(event.thread + 1);
  std::vector<Open>& stack = open_[event.thread];
  const auto innermost = innermost_.try_emplace(key(event), kNone).first;
  stack.push_back({event.id, std::exchange(innermost->second, static_cast<std::uint32_t>(stack.size()))});
}

ZoneTotals::Open ZoneTotals::close(const Event& event) {
  const Open zone = open_[event.thread].back();
  open_[event.thread].pop_back();
  const std::uint64_t name_on_thread = std::uint64_t{event.thread} << 32 | zone.name;
  if (zone.namesake == kNone) {
    innermost_.erase(name_on_thread);
  } else {
    innermost_[name_on_thread] = zone.namesake;
  }
  return zone;
}

void ZoneTotals::end(const Event& event, bool measured) {
  Totals& totals = totals_[event.id];
  if (event.kind != EventKind::zone_end) ++totals.zone.errors;
  if (event.kind == EventKind::stray_zone_end) return;

  Open zone = close(event);
  if (event.kind == EventKind::zone_end) {
    const auto ns = static_cast<double>(event.time_ns - event.begin_ns);
    const double hook_ns = std::min(event.value, ns);
    if (measured) {
      ++totals.zone.calls;
      totals.durations.add(ns);
      totals.zone.inclusive_ns += ns - zone.namesakes_ns;
      totals.zone.hook_ns += hook_ns - zone.namesakes_hook_ns;
      totals.zone.exclusive_ns += ns - zone.children_ns;
      zone.namesakes_ns = ns;
      zone.namesakes_hook_ns = hook_ns;
    }
    zone.children_ns = ns;
  }
  // The zones around this one must not count its time again. If it was cut off, it has no time of its own,
  // and what is handed to them is the time of the zones that did end inside it.
  std::vector<Open>& stack = open_[event.thread];
  if (!stack.empty()) stack.back().children_ns += zone.children_ns;
  if (zone.namesake == kNone) return;
  stack[zone.namesake].namesakes_ns += zone.namesakes_ns;
  stack[zone.namesake].namesakes_hook_ns += zone.namesakes_hook_ns;
}

void ZoneTotals::sample(const Event& event) {
  if (event.thread >= open_.size() || open_[event.thread].empty()) return;
  ++totals_[open_[event.thread].back().name].zone.samples;
}

void ZoneTotals::restart() {
  for (auto& [name, totals] : totals_) totals = {{.errors = totals.zone.errors}, Quantiles()};
  for (std::vector<Open>& stack : open_) {
    for (Open& zone : stack) zone.namesakes_ns = zone.namesakes_hook_ns = 0;
  }
}

std::vector<Zone> ZoneTotals::finish() const {
  std::vector<Zone> zones;
  for (const auto& [name, totals] : totals_) {
    if (totals.zone.calls == 0 && totals.zone.errors == 0) continue;
    Zone& zone = zones.emplace_back(totals.zone);
    zone.name = names_[name];
    zone.spread = spread_of(totals.durations);
  }
  std::sort(zones.begin(), zones.end(), [](const Zone& left, const Zone& right) {
    return std::tie(right.inclusive_ns, left.name) < std::tie(left.inclusive_ns, right.name);
  });
  return zones;
}

std::size_t FrameTotals::add(const Event& event, std::optional<std::uint64_t> began_ns, bool measured) {
  const auto [entry, is_new] = indices_.try_emplace(event.id, totals_.size());
  if (is_new) totals_.emplace_back().name = event.id;
  Totals& totals = totals_[entry->second];
  if (measured) ++totals.frames;
  if (measured && began_ns) totals.intervals.add(static_cast<double>(event.time_ns - *began_ns));
  return entry->second;
}

void FrameTotals::restart() {
  for (Totals& totals : totals_) totals = {totals.name};
}

std::vector<Frames> FrameTotals::finish() const {
  std::vector<Frames> frames;
  frames.reserve(totals_.size());
  for (const Totals& totals : totals_) {
    frames.push_back(
        {names_[totals.name], totals.frames, totals.intervals.count(), spread_of(totals.intervals)});
  }
  return frames;
}

std::size_t CounterTotals::add(const recording::trace::Thread& thread, const Event& event) {
  const std::int32_t pid = thread.pid;
  const auto [entry, is_new] = indices_.try_emplace({pid, event.id}, counters_.size());
  if (is_new) counters_.push_back({.name = names_[event.id], .pid = pid, .rank = thread.rank});
  Counter& counter = counters_[entry->second];
  ++counter.updates;
  counter.never_decreasing |= event.kind == EventKind::monotonic_counter;
  if (!std::isfinite(event.value)) return entry->second;

  counter.min = std::min(event.value, counter.min.value_or(event.value));
  counter.max = std::max(event.value, counter.max.value_or(event.value));
  counter.last = event.value;
  // A counter may start again from a lower value after CPPBENCH_RESET, so only a fall since then is a fault.
  double& latest = since_reset_[pid].try_emplace(event.id, event.value).first->second;
  if (std::exchange(latest, event.value) > event.value && counter.never_decreasing) {
    if (++counter.decreases == 1) counter.first_decrease_ns = event.time_ns;
  }
  return entry->second;
}

StateClock::Change StateClock::change(const Event& event) {
  const auto state = static_cast<recording::ThreadState>(event.id);
  const bool has_state = event.kind == EventKind::state;
  if (has_state && current_ && current_->state == state) return {};
  const std::optional<StateSpan> ended = stop(event.time_ns);
  if (has_state) current_ = {state, event.time_ns, event.time_ns, event.cpu};
  return {ended, has_state};
}

std::optional<StateSpan> StateClock::stop(std::uint64_t time_ns) {
  if (current_) current_->end_ns = time_ns;
  return std::exchange(current_, std::nullopt);
}

}  // namespace cppbench::analysis::timeline
