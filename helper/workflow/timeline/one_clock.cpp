// Merges another profiler's recording with a timeline of the same run.

#include <map>
#include <set>

#include "analysis/stack_collector.h"
#include "analysis/timeline/clock_fit.h"
#include "format/trace.h"
#include "recording/trace/observations.h"
#include "recording/trace/reader.h"
#include "store/report_folder.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/timeline.h"
#include "symbols/stack_resolver.h"
#include "workflow/timeline/outside.h"
#include "workflow/timeline/staging.h"

namespace cppbench::workflow {
namespace {

/// What the outside recording is held against.
struct TracedRun {
  struct Shown {
    analysis::timeline::Anchor anchor;
    std::int32_t tid = 0;
  };

  std::uint64_t id = 0;
  std::uint64_t begin_ns = 0;  // on CLOCK_MONOTONIC
  std::uint64_t end_ns = 0;
  bool has_states = false;
  std::set<std::int32_t> pids;
  std::map<std::uint32_t, Shown> anchors;  // by number
};

TracedRun survey_traced_run(const recording::trace::Trace& trace) {
  TracedRun run{trace.run, trace.start_ns, trace.start_ns};
  recording::trace::Reader reader(trace);
  for (auto events = reader.next(); !events.empty(); events = reader.next()) {
    for (const recording::trace::Event& event : events) {
      if (event.kind != recording::trace::EventKind::anchor) continue;
      run.anchors[event.id] = {{0, trace.start_ns + event.begin_ns, event.value},
                               reader.threads()[event.thread].tid};
    }
    run.end_ns = trace.start_ns + events.back().time_ns;
  }
  run.has_states = reader.has_states();
  for (const recording::trace::Thread& thread : reader.threads()) run.pids.insert(thread.pid);
  return run;
}

/// Finds the mappings by which the probe showed its marks.
class AnchorFinder final : public recording::EventSink {
 public:
  explicit AnchorFinder(const TracedRun& run)
      : run_(run), prefix_(fmt::format("{}{}-", format::trace::kAnchorPrefix, run.id)) {}

  void mapped(const recording::Moment& at, const recording::Mapping& mapping) override {
    const std::size_t start = mapping.path.find(prefix_);
    if (start == std::string::npos || at.time_ns == 0) return;
    const std::string_view rest = std::string_view(mapping.path).substr(start + prefix_.size());
    const auto shown =
        run_.anchors.find(parse_number<std::uint32_t>(rest.substr(0, rest.find(' '))).value_or(0));
    if (shown == run_.anchors.end()) return;
    if (shown->second.tid != at.tid) {
      fail(
          "the recording numbers the traced threads differently; record from inside the program's container");
    }
    found_.push_back(shown->second.anchor);
    found_.back().theirs_ns = at.time_ns;
  }

  std::vector<analysis::timeline::Anchor> found() && { return std::move(found_); }

 private:
  const TracedRun& run_;
  std::string prefix_;
  std::vector<analysis::timeline::Anchor> found_;
};

/// Passes on what the traced processes did, at its time on our clock, and what others mapped, which they may
/// have inherited.
class TracedRunFilter final : public recording::ForwardingSink {
 public:
  TracedRunFilter(const TracedRun& run, const analysis::timeline::ClockFit& fit, EventSink& next)
      : ForwardingSink(next), run_(run), fit_(fit) {}

  void sample(const recording::Sample& sample) override {
    if (const auto moved = on_our_clock(sample)) ForwardingSink::sample(*moved);
  }
  void system_call(const recording::SystemCall& call) override {
    if (const auto moved = on_our_clock(call)) ForwardingSink::system_call(*moved);
  }
  void wait(const recording::Wait& wait) override {
    if (const auto moved = on_our_clock(wait)) ForwardingSink::wait(*moved);
  }
  void thread_switched(const recording::Moment& at, recording::ThreadState state) override {
    if (const auto moved = on_our_clock(at)) ForwardingSink::thread_switched(*moved, state);
  }
  void thread_ended(const recording::Moment& at) override {
    if (const auto moved = on_our_clock(at)) ForwardingSink::thread_ended(*moved);
  }

 private:
  /// A process exists a little before its first event and after its last, but its id is not reused so soon.
  static constexpr std::uint64_t kMarginNs = 1'000'000'000;

  std::optional<recording::Moment> on_our_clock(recording::Moment at) const {
    at.time_ns = fit_.to_ours(at.time_ns);
    const bool during_run = at.time_ns + kMarginNs >= run_.begin_ns && at.time_ns <= run_.end_ns + kMarginNs;
    return during_run && run_.pids.contains(at.pid) ? std::optional(at) : std::nullopt;
  }

  template <typename Event>
  std::optional<Event> on_our_clock(Event event) const {
    const std::optional<recording::Moment> at = on_our_clock(event.at);
    if (!at) return std::nullopt;
    event.at = *at;
    return event;
  }

  const TracedRun& run_;
  const analysis::timeline::ClockFit& fit_;
};

/// Stores each sample under the name of the function that it fell in, and thread states if they are wanted.
class SamplePlacer final : public symbols::StackResolver {
 public:
  SamplePlacer(symbols::Symbolizer& symbolizer, std::string event, bool wants_states, const fs::path& file,
               analysis::timeline::Labels& labels)
      : StackResolver(symbolizer),
        symbolizer_(symbolizer),
        event_name_(std::move(event)),
        wants_states_(wants_states),
        output_(file, nobody_),
        labels_(labels) {}

  void facts(const recording::RecordingFacts& facts) override {
    StackResolver::facts(facts);
    if (!event_name_.empty()) event_ = analysis::find_event(facts.events, event_name_);
  }

  void sample(const recording::Sample& sample) override {
    if (sample.event != event_) return;
    const symbols::LocationId leaf = resolve(sample.at, sample.stack).locations.front();
    const symbols::FunctionId function = symbolizer_.functions_at(leaf).back();
    const auto [label, is_new] = label_of_.try_emplace(function, labels_.functions.size());
    if (is_new) labels_.functions.push_back(symbolizer_.function(function).name);
    output_.add_sample(sample.at, label->second);
  }

  void thread_switched(const recording::Moment& at, recording::ThreadState state) override {
    if (wants_states_) output_.thread_switched(at, state);
  }
  void thread_ended(const recording::Moment& at) override {
    if (wants_states_) output_.thread_ended(at);
  }

  std::uint64_t commit() { return output_.commit(); }

 private:
  symbols::Symbolizer& symbolizer_;
  std::string event_name_;
  std::uint32_t event_ = 0;
  bool wants_states_;
  EventSink nobody_;
  recording::trace::ObservationWriter output_;
  analysis::timeline::Labels& labels_;
  std::map<symbols::FunctionId, std::uint32_t> label_of_;
};

analysis::timeline::ClockFit fit_clocks(const Replay& replay, const TracedRun& run, const fs::path& report) {
  AnchorFinder finder(run);
  replay(finder);
  std::vector<analysis::timeline::Anchor> anchors = std::move(finder).found();
  if (anchors.empty()) {
    fail(
        "no mark of the timeline in {} appears in the recording, so their clocks cannot be aligned. Both "
        "must be "
        "of one run: put the recorder in front of the command that profiles, as in "
        "'perf record -g -- cppbench profile -B build foo'",
        report.string());
  }
  return analysis::timeline::ClockFit(std::move(anchors));
}

}  // namespace

TimelineResult replay_with_timeline(const Replay& replay, const std::string& event, const fs::path& report,
                                    recording::EventSink& sink, symbols::Symbolizer& symbolizer,
                                    const store::ProfileDraft& draft) {
  const store::ReportFolder source(report);
  const report::KeptTrace original = source.trace();
  if (!original.trace.ranks.empty())
    fail("the timeline in {} is of several ranks, and cannot be merged with a recording", report.string());
  const fs::path folder = draft.trace_folder();
  source.copy_trace_to(folder);
  const recording::trace::Trace alone = recording::trace::open_trace(folder);
  const TracedRun run = survey_traced_run(alone);
  const analysis::timeline::ClockFit fit = fit_clocks(replay, run, report);

  TracedRunFilter for_profile(run, fit, sink);
  replay(for_profile);

  std::vector<symbols::FunctionId> functions;
  analysis::timeline::Labels labels = label_functions(alone, symbolizer, functions);
  SamplePlacer placer(symbolizer, event, !run.has_states, folder / recording::trace::kOutsideFile, labels);
  TracedRunFilter for_timeline(run, fit, placer);
  replay(for_timeline);
  const std::uint64_t undrawn = placer.commit();

  const report::KeptTrace merged{recording::trace::open_trace(folder), std::move(labels), original.mode,
                                 original.left_out};
  analysis::timeline::Timeline timeline = analysis::timeline::analyse(merged.trace, merged.labels);
  timeline.alignment = fit.alignment();
  TimelineResult result = stage_timeline(merged, std::move(timeline), functions, symbolizer, draft);
  result.warnings.push_back(warnings::kSamplesOfTracedRun());
  if (undrawn != 0) {
    result.warnings.push_back(warnings::kSamplesNotDrawn(format_count(undrawn)));
  }
  return result;
}

}  // namespace cppbench::workflow
