#include "support/warnings/timeline.h"

#include <set>

#include "analysis/timeline/budget.h"
#include "format/trace.h"
#include "recording/agent_recording.h"
#include "recording/trace/observations.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"
#include "workflow/passes/session.h"
#include "workflow/timeline/rank_clocks.h"

namespace cppbench::workflow {
namespace {

/// A million events, which Perfetto opens in a second or two.
constexpr std::uint64_t kAutoCalls = 500'000;

/// In MiB. The auto mode's is for zones and counters, which the counts do not foretell.
constexpr int kAutoLimit = 32;
constexpr int kFullLimit = 2048;

class TimelinePass {
 public:
  TimelinePass(PassSession& session, device::ProgramId program)
      : session_(session),
        program_(program),
        symbolizer_(session.symbolizer()),
        full_(session.plan().timeline == project::TimelineDetail::full),
        limit_mib_(session.plan().timeline_limit_mib.value_or(full_ ? kFullLimit : kAutoLimit)) {
    request_.probe_settings.push_back(fmt::format("{}={}", format::trace::kLimitSetting, limit_mib_ << 20));
  }

  TimelineResult run(const recording::Counts* counts, const store::ProfileDraft& draft) && {
    if (!full_ && counts != nullptr) leave_out_most_called(*counts);
    if (!full_ && counts == nullptr) leave_out_most_called(count_calls());
    const device::Recorded recorded = session_.record(program_, request_);
    const fs::path folder = draft.trace_folder();
    take_traces(recorded, folder);

    session_.workbench().stages().begin("timeline statistics");
    report::KeptTrace kept{
        recording::trace::open_trace(folder), {}, full_ ? "full" : "auto", std::move(left_out_)};
    const std::optional<std::string>& failure = recorded.runs.back().failure;
    if (failure && !kept.trace.has_lanes()) fail("{}", *failure);
    kept.trace.unfinished |= failure.has_value();
    std::vector<symbols::FunctionId> functions;
    kept.labels = label_functions(kept.trace, symbolizer_, functions);
    analysis::timeline::Timeline timeline = analysis::timeline::analyse(kept.trace, kept.labels);
    warn_of_losses(kept.trace, timeline, failure);

    session_.workbench().stages().begin("timeline export");
    TimelineResult result = stage_timeline(kept, std::move(timeline), functions, symbolizer_, draft);
    result.warnings.insert(result.warnings.begin(), warnings_.begin(), warnings_.end());
    result.failure = failure;
    return result;
  }

 private:
  /// Even a run that fails has counted the calls that the traced one will get to make.
  recording::Counts count_calls() {
    return counts_in(session_.record(program_, {.pass = format::Pass::counts}));
  }

  void leave_out_most_called(const recording::Counts& counts) {
    std::vector<symbols::FunctionId> identities;
    identities.reserve(counts.functions.size());
    for (const auto& hooked : counts.functions) identities.push_back(symbolizer_.hooked_function(hooked));

    std::set<std::uint64_t> keys;
    const auto leave_out = [&](std::size_t entry) {
      const recording::HookedFunction& hooked = counts.functions[entry];
      keys.insert(format::trace::function_key(hooked.module_path.c_str(), hooked.address));
    };
    for (std::size_t entry = 0; entry < identities.size(); ++entry)
      if (symbolizer_.function(identities[entry]).origin == symbols::Origin::harness) leave_out(entry);
    for (const auto& untraced : analysis::timeline::choose_untraced(counts, identities, kAutoCalls)) {
      const symbols::Function& function = symbolizer_.function(untraced.function);
      if (function.origin != symbols::Origin::harness) left_out_.push_back({function.name, untraced.calls});
      for (const std::uint32_t entry : untraced.entries) leave_out(entry);
    }
    std::string& setting = request_.probe_settings.emplace_back(format::trace::kLeftOutSetting);
    setting += '=';
    for (const std::uint64_t key : keys) setting += fmt::format("{:016x}", key);
  }

  void take_traces(const device::Recorded& recorded, const fs::path& folder) {
    const device::RunResult& run = recorded.runs.back();
    const std::vector<recording::trace::Rank> ranks = align_ranks(run.ranks);
    std::vector<fs::path> folders;
    std::set<std::string> unmeasured_hosts;
    for (std::size_t rank = 0; ranks.size() > 1 && rank < ranks.size(); ++rank) {
      folders.push_back(recording::trace::store_rank(ranks[rank], rank, folder));
      if (!ranks[rank].error_ns) unmeasured_hosts.insert(printable(ranks[rank].host));
    }
    std::uint64_t lost = 0;
    for (const device::RecordedPart& part : recorded.parts(true)) {
      lost += part.rank ? take_trace(part.folder, run, folders[*part.rank], ranks[*part.rank].clock)
                        : take_trace(part.folder, run, folder, {});
    }
    if (lost != 0) warnings_.push_back(warnings::kSwitchesLost(format_count(lost)));
    if (!unmeasured_hosts.empty()) {
      warnings_.push_back(
          warnings::kClocksNotMeasured(join({unmeasured_hosts.begin(), unmeasured_hosts.end()}, ", ")));
    }
  }

  /// Returns how many of the kernel's records were lost.
  static std::uint64_t take_trace(const fs::path& recording, const device::RunResult& run,
                                  const fs::path& folder, recording::trace::ClockLine clock) {
    recording::EventSink nobody;
    recording::trace::ObservationWriter threads(folder / recording::trace::kThreadsFile, nobody, clock);
    if (run.load)
      threads.add_region(
          {.time_ns = run.load->began_ns, .pid = run.load->server_pid, .tid = run.load->server_pid},
          run.process_ns);
    recording::read_agent_recording(recording, threads);
    // Both folders are in the build tree, so nothing is copied.
    for (const fs::path& file : recording::trace::trace_files_in(recording))
      fs::rename(file, folder / file.filename());
    return threads.commit();
  }

  void warn_of_losses(const recording::trace::Trace& trace, const analysis::timeline::Timeline& timeline,
                      const std::optional<std::string>& failure) {
    if (failure) {
      warnings_.push_back(warnings::kTracedRunFailed(*failure));
    } else if (trace.unfinished) {
      warnings_.push_back(warnings::kTracedRunUnfinished());
    }
    if (trace.stopped) {
      warnings_.push_back(
          warnings::kTraceLimit(format_count(timeline.lost_events), format_count(limit_mib_)));
    } else if (timeline.lost_events != 0) {
      warnings_.push_back(warnings::kEventsLost(format_count(timeline.lost_events)));
    }
    if (!timeline.hook_cost_ns && timeline.events != 0) {
      warnings_.push_back(warnings::kHookCostUnknown());
    }
  }

  PassSession& session_;
  device::ProgramId program_;
  symbols::Symbolizer& symbolizer_;
  bool full_;
  std::uint64_t limit_mib_;
  device::RecordRequest request_{.pass = format::Pass::timeline};
  std::vector<analysis::timeline::LeftOut> left_out_;
  Warnings warnings_;
};

}  // namespace

// A run that crashes gives a partial timeline. Without the counts pass, the auto mode counts by itself.
void run_timeline_pass(PassSession& session) {
  const device::ProgramId program = session.instrumented_program();
  session.announce(format::Pass::timeline, "Recording the timeline");
  analysis::Evidence& evidence = session.evidence();
  TimelineResult& timeline = session.timeline();
  timeline =
      TimelinePass(session, program).run(evidence.counts ? &*evidence.counts : nullptr, session.draft());
  if (session.runs_well_alone() && timeline.failure) {
    timeline.partial = false;  // the trace says so of itself, and the other passes are whole
    fail("{}", *timeline.failure);
  }
  evidence.traced = timeline.durations;
}

}  // namespace cppbench::workflow
