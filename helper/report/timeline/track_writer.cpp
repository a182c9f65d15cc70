#include "report/timeline/track_writer.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "analysis/timeline/tracks.h"
#include "recording/trace/reader.h"

namespace cppbench::report {
namespace {

class TrackDrawing {
 public:
  TrackDrawing(const KeptTrace& kept, TrackWriter& writer)
      : kept_(kept),
        writer_(writer),
        reader_(kept.trace),
        first_user_name_(static_cast<std::uint32_t>(kept.labels.functions.size())),
        first_state_name_(first_user_name_ + static_cast<std::uint32_t>(kept.trace.names.size())),
        first_macro_name_(first_state_name_ + analysis::timeline::kStateNames.size()) {}

  void draw() {
    std::vector<std::string> names = kept_.labels.functions;
    names.insert(names.end(), kept_.trace.names.begin(), kept_.trace.names.end());
    names.insert(names.end(), analysis::timeline::kStateNames.begin(), analysis::timeline::kStateNames.end());
    names.insert(names.end(), {"CPPBENCH_STOP", "CPPBENCH_START", "CPPBENCH_RESET"});
    writer_.start(names);

    std::uint64_t end_ns = 0;
    for (auto events = reader_.next(); !events.empty(); events = reader_.next()) {
      declare_new_threads();
      for (const Event& event : events) draw(event);
      end_ns = events.back().time_ns;
    }
    for (std::size_t index = 0; index < threads_.size(); ++index) {
      ThreadTracks& thread = threads_[index];
      if (thread.state.stop(end_ns)) writer_.end(thread.states, end_ns);
      const recording::trace::Thread& read = reader_.threads()[index];
      tracks_[thread.calls - 1].name = read.name;
      if (read.tid != read.pid) continue;
      tracks_[thread.calls - 1].process_name =
          read.rank ? fmt::format("rank {}: {}", *read.rank, read.name) : read.name;
    }
    writer_.finish(tracks_);
  }

 private:
  using Event = recording::trace::Event;
  using EventKind = recording::trace::EventKind;

  static constexpr std::uint32_t kResetName = 2;  // after the two of a region's id

  struct ThreadTracks {
    std::uint32_t calls = 0;
    std::uint32_t zones = 0;
    std::uint32_t states = 0;
    std::uint32_t samples = 0;
    std::int16_t calls_cpu = -1;
    std::int16_t zones_cpu = -1;
    analysis::timeline::StateClock state;
  };

  std::uint32_t add_track(Track track) {
    track.id = static_cast<std::uint32_t>(tracks_.size() + 1);
    writer_.declare(tracks_.emplace_back(std::move(track)));
    return tracks_.back().id;
  }

  void declare_new_threads() {
    while (threads_.size() < reader_.threads().size()) {
      const recording::trace::Thread& thread = reader_.threads()[threads_.size()];
      threads_.push_back({add_track({.kind = Track::Kind::calls, .pid = thread.pid, .tid = thread.tid})});
    }
  }

  std::uint32_t child_track(const ThreadTracks& thread, std::uint32_t& id, Track::Kind kind,
                            const char* name) {
    const Track& parent = tracks_[thread.calls - 1];
    if (id == 0) id = add_track({0, kind, parent.pid, parent.tid, parent.id, name});
    return id;
  }

  std::int32_t pid_of(const Event& event) const { return reader_.threads()[event.thread].pid; }

  std::uint32_t process_track(Track::Kind kind, const Event& event) {
    std::uint32_t& id = process_tracks_[{kind, pid_of(event), event.id}];
    if (id == 0) id = add_track({.kind = kind, .pid = pid_of(event), .name = kept_.trace.names[event.id]});
    return id;
  }

  static std::int16_t cpu_if_new(const Event& event, std::int16_t& known) {
    return std::exchange(known, event.cpu) == event.cpu ? std::int16_t{-1} : event.cpu;
  }

  void draw(const Event& event) {
    if (event.depth >= kDeepestSlice) return;
    ThreadTracks& thread = threads_[event.thread];
    if (event.kind == EventKind::enter) {
      writer_.begin({thread.calls, event.time_ns, kept_.labels.function_of[event.id], SliceKind::function,
                     cpu_if_new(event, thread.calls_cpu)});
    } else if (event.kind == EventKind::leave || event.kind == EventKind::call_cut) {
      writer_.end(thread.calls, event.time_ns);
    } else {
      draw_rare(event, thread);
    }
  }

  void draw_rare(const Event& event, ThreadTracks& thread) {
    const auto mark = [&](std::uint32_t name) {
      writer_.instant(
          {thread.calls, event.time_ns, name, SliceKind::mark, cpu_if_new(event, thread.calls_cpu)});
    };
    switch (event.kind) {
      case EventKind::zone_begin:
        return writer_.begin({child_track(thread, thread.zones, Track::Kind::zones, "zones"), event.time_ns,
                              first_user_name_ + event.id, SliceKind::zone,
                              cpu_if_new(event, thread.zones_cpu)});
      case EventKind::zone_end:
      case EventKind::zone_cut:
        return writer_.end(thread.zones, event.time_ns);
      case EventKind::mark:
        return mark(first_user_name_ + event.id);
      case EventKind::region:
        return mark(first_macro_name_ + event.id);
      case EventKind::reset:
        frame_clock_.reset(pid_of(event));
        return mark(first_macro_name_ + kResetName);
      case EventKind::frame:
        return draw_frame(event);
      case EventKind::counter:
      case EventKind::monotonic_counter:
        if (!std::isfinite(event.value)) return;
        return writer_.value(process_track(Track::Kind::counter, event), event.time_ns, event.value);
      case EventKind::state:
      case EventKind::thread_ended:
        return draw_state(event, thread);
      case EventKind::sample:
        if (event.id >= first_user_name_) return;
        return writer_.instant({child_track(thread, thread.samples, Track::Kind::samples, "samples"),
                                event.time_ns, event.id, SliceKind::sample, event.cpu});
      default:
        return;
    }
  }

  /// Only its end shows that a frame is whole, so its beginning is written late. Viewers sort by time.
  void draw_frame(const Event& event) {
    const std::optional<std::uint64_t> began_ns = frame_clock_.boundary(pid_of(event), event);
    const Slice slice{process_track(Track::Kind::frames, event), began_ns.value_or(event.time_ns),
                      first_user_name_ + event.id, SliceKind::frame};
    if (!began_ns) return writer_.instant(slice);
    writer_.begin(slice);
    writer_.end(slice.track, event.time_ns);
  }

  void draw_state(const Event& event, ThreadTracks& thread) {
    const auto [ended, began] = thread.state.change(event);
    if (ended) writer_.end(thread.states, event.time_ns);
    if (!began) return;
    const bool runs = static_cast<recording::ThreadState>(event.id) == recording::ThreadState::running;
    writer_.begin({child_track(thread, thread.states, Track::Kind::states, "state"), event.time_ns,
                   first_state_name_ + event.id, SliceKind::state, runs ? event.cpu : std::int16_t{-1}});
  }

  const KeptTrace& kept_;
  TrackWriter& writer_;
  recording::trace::Reader reader_;
  const std::uint32_t first_user_name_;
  const std::uint32_t first_state_name_;
  const std::uint32_t first_macro_name_;
  std::vector<Track> tracks_;
  std::vector<ThreadTracks> threads_;
  std::map<std::tuple<Track::Kind, std::int32_t, std::uint32_t>, std::uint32_t> process_tracks_;
  analysis::timeline::FrameClock frame_clock_;
};

}  // namespace

void draw_tracks(const KeptTrace& kept, TrackWriter& writer) { TrackDrawing(kept, writer).draw(); }

}  // namespace cppbench::report
