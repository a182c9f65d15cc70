#include "analysis/timeline/timeline.h"

#include "analysis/timeline/sketch.h"
#include "analysis/timeline/tracks.h"
#include "recording/trace/reader.h"

namespace cppbench::analysis::timeline {
namespace {

/// Follows CPPBENCH_START and CPPBENCH_STOP, which each rank has of its own. Until the first of them,
/// everything counts.
class Regions {
 public:
  explicit Regions(std::size_t parts) : states_(parts) {}

  /// Returns whether this is the first start, before which nothing was measured after all.
  bool change(std::size_t part, const Event& event) {
    State& state = states_[part];
    state.inside = event.id != 0;
    if (!state.inside) state.stopped_ns = event.time_ns;
    return !std::exchange(seen_, true) && state.inside;
  }

  /// For something that ends now.
  bool overlap(std::size_t part, std::uint64_t begin_ns) const {
    return !seen_ || states_[part].inside || begin_ns < states_[part].stopped_ns;
  }

 private:
  struct State {
    bool inside = false;
    std::uint64_t stopped_ns = 0;
  };

  bool seen_ = false;
  std::vector<State> states_;
};

class TraceAnalyser {
 public:
  TraceAnalyser(const recording::trace::Trace& trace, const Labels& labels)
      : trace_(trace),
        labels_(labels),
        reader_(trace),
        regions_(trace.parts.size()),
        durations_(labels.functions.size()),
        zones_(trace.names),
        frames_(trace.names),
        counters_(trace.names) {}

  Timeline run() && {
    for (auto events = reader_.next(); !events.empty(); events = reader_.next()) {
      timeline_.threads.resize(reader_.threads().size(), {.begin_ns = kNotSeen});
      states_.resize(timeline_.threads.size());
      for (const Event& event : events) take(event);
      timeline_.duration_ns = events.back().time_ns;
    }
    finish_threads();
    finish_totals();
    return std::move(timeline_);
  }

 private:
  static constexpr std::uint64_t kNotSeen = ~std::uint64_t{0};

  std::size_t part_of(const Event& event) const { return reader_.threads()[event.thread].rank.value_or(0); }

  void take(const Event& event) {
    Thread& thread = timeline_.threads[event.thread];
    thread.begin_ns = std::min(thread.begin_ns, event.time_ns);
    thread.end_ns = event.time_ns;
    if (event.kind == EventKind::leave) {
      ++thread.events;
      take_call(event);
    } else if (event.kind == EventKind::enter || take_marker(event)) {
      ++thread.events;
    } else {
      take_other(event);
    }
  }

  void take_call(const Event& event) {
    const std::uint32_t label = labels_.function_of[event.id];
    sketch_.add_call(event, label);
    if (regions_.overlap(part_of(event), event.begin_ns)) durations_[label].add(event.value);
  }

  /// Returns whether the event came from a macro.
  bool take_marker(const Event& event) {
    const std::int32_t pid = reader_.threads()[event.thread].pid;
    switch (event.kind) {
      case EventKind::zone_begin:
        zones_.begin(event);
        return true;
      case EventKind::zone_end:
        sketch_.add_zone(event);
        zones_.end(event, regions_.overlap(part_of(event), event.begin_ns));
        return true;
      case EventKind::stray_zone_end:
        zones_.end(event, false);
        return true;
      case EventKind::mark:
        sketch_.add_mark(event);
        return true;
      case EventKind::frame:
        take_frame(event, frame_clock_.boundary(pid, event));
        return true;
      case EventKind::counter:
      case EventKind::monotonic_counter:
        sketch_.add_counter(counters_.add(reader_.threads()[event.thread], event), event);
        return true;
      case EventKind::reset:
        frame_clock_.reset(pid);
        counters_.reset(pid);
        return true;
      default:
        return false;
    }
  }

  void take_frame(const Event& event, std::optional<std::uint64_t> began_ns) {
    const std::size_t kind =
        frames_.add(event, began_ns, regions_.overlap(part_of(event), began_ns.value_or(event.time_ns)));
    if (began_ns) sketch_.add_frame(kind, *began_ns, event.time_ns);
  }

  void take_other(const Event& event) {
    switch (event.kind) {
      case EventKind::call_cut:
        ++timeline_.unfinished_calls;
        return sketch_.add_call(event, labels_.function_of[event.id]);
      case EventKind::zone_cut:
        sketch_.add_zone(event);
        return zones_.end(event, false);
      case EventKind::region:
        if (regions_.change(part_of(event), event)) restart();
        return;
      case EventKind::state:
      case EventKind::thread_ended:
        return take_state(event.thread, states_[event.thread].change(event).ended);
      case EventKind::sample:
        ++timeline_.samples;
        return zones_.sample(event);
      default:
        return;
    }
  }

  void restart() {
    durations_ = std::vector<Quantiles>(durations_.size());
    zones_.restart();
    frames_.restart();
  }

  void take_state(std::uint32_t index, const std::optional<StateSpan>& span) {
    if (!span) return;
    Thread& thread = timeline_.threads[index];
    if (!thread.state_ns) thread.state_ns.emplace();
    (*thread.state_ns)[static_cast<std::size_t>(span->state)] += span->end_ns - span->begin_ns;
    thread.end_ns = span->end_ns;
    sketch_.add_state(index, *span);
  }

  void finish_threads() {
    timeline_.threads.resize(reader_.threads().size());
    states_.resize(timeline_.threads.size());
    for (std::uint32_t index = 0; index < timeline_.threads.size(); ++index) {
      take_state(index, states_[index].stop(timeline_.duration_ns));
      const recording::trace::Thread& read = reader_.threads()[index];
      Thread& thread = timeline_.threads[index];
      thread.pid = read.pid;
      thread.tid = read.tid;
      thread.name = read.name;
      thread.rank = read.rank;
      thread.begin_ns = std::min(thread.begin_ns, thread.end_ns);
      timeline_.events += thread.events;
    }
  }

  void finish_totals() {
    timeline_.uses_counter = trace_.uses_counter;
    timeline_.partial = reader_.partial();
    timeline_.has_states = reader_.has_states();
    timeline_.bytes = reader_.bytes();
    timeline_.lost_events = reader_.lost_events();
    timeline_.ranks = trace_.ranks;
    for (const recording::trace::Part& part : trace_.parts)
      if (part.costs) timeline_.hook_cost_ns = std::max(part.costs->call, timeline_.hook_cost_ns.value_or(0));
    for (const Quantiles& calls : durations_) {
      std::optional<CallDurations>& figures = timeline_.calls.emplace_back();
      if (calls.count() == 0) continue;
      figures = {calls.count(), calls.min(), calls.quantile(0.5), calls.quantile(0.99), calls.max()};
    }
    timeline_.zones = zones_.finish();
    timeline_.frames = frames_.finish();
    timeline_.counters = std::move(counters_).finish();
    timeline_.picture = std::move(sketch_).finish(labels_, trace_.names);
  }

  const recording::trace::Trace& trace_;
  const Labels& labels_;
  recording::trace::Reader reader_;
  Timeline timeline_;
  Regions regions_;
  std::vector<Quantiles> durations_;
  std::vector<StateClock> states_;
  ZoneTotals zones_;
  FrameClock frame_clock_;
  FrameTotals frames_;
  CounterTotals counters_;
  Sketch sketch_;
};

}  // namespace

Timeline analyse(const recording::trace::Trace& trace, const Labels& labels) {
  return TraceAnalyser(trace, labels).run();
}

}  // namespace cppbench::analysis::timeline
