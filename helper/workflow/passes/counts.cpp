#include "symbols/hand_overs.h"
#include "workflow/passes/session.h"

namespace cppbench::workflow {
namespace {

// A program that watches the clock takes about as long with hooks as without.
constexpr double kMostSlowdownOfSelfTimed = 3;

// Beyond this share of MAX_TIME, only a program that may be watching the clock is counted again.
constexpr double kShareForRecount = 0.2;

struct CountedRun {
  recording::Counts counts;
  device::Recorded recorded;
};

CountedRun count_calls(PassSession& session, device::ProgramId program) {
  device::RecordRequest request{.pass = format::Pass::counts};
  if (const auto limit = session.plan().max_contexts)
    request.probe_settings.push_back(fmt::format("MAX_CONTEXTS={}", *limit));
  device::Recorded recorded = session.record(program, request);
  recording::Counts counts = counts_in(recorded);
  counts.iterations = recorded.iterations;
  return {std::move(counts), std::move(recorded)};
}

/// A second run shows whether the program does the same work each time. One that may be watching the clock is
/// slowed down for it, as the hooks have slowed the first.
void count_again(PassSession& session, const device::RunResult& first) {
  const std::optional<PlainRuns>& plain = session.plain();
  if (!plain) return;
  const auto process_ns = static_cast<double>(first.process_ns);
  const double slowdown = static_cast<double>(first.user_ns + first.system_ns) / plain->cpu_ns;
  if (outlasts_max_time(session.workbench().benchmark().runs, plain->process_ns)) {
    session.evidence().recount = {std::nullopt, slowdown};
    return;
  }
  const bool may_watch_clock = process_ns < kMostSlowdownOfSelfTimed * plain->process_ns;
  if (!may_watch_clock &&
      process_ns > kShareForRecount * 1e9 * session.workbench().benchmark().runs.max_time_s)
    return;

  CountedRun second = count_calls(session, session.instrumented_program(may_watch_clock));
  // Being stopped can fail a program that is otherwise well.
  if (second.recorded.runs.back().failure) return;
  symbols::discount_hand_overs(second.counts, session.symbolizer());
  session.evidence().recount = {std::move(second.counts), slowdown};
}

}  // namespace

recording::Counts counts_in(const device::Recorded& recorded) {
  const std::vector<device::RecordedPart> parts = recorded.parts();
  if (parts.size() == 1) return recording::read_counts(parts.front().folder);
  recording::CountsSum sum;
  for (const device::RecordedPart& part : parts) sum.add(recording::read_counts(part.folder));
  return std::move(sum).finish();
}

void run_counts_pass(PassSession& session) {
  const device::ProgramId program = session.instrumented_program();
  session.announce(format::Pass::counts, "Counting calls");
  CountedRun first = count_calls(session, program);
  session.check_run(first.recorded, first.counts.notes);
  symbols::discount_hand_overs(first.counts, session.symbolizer());
  session.evidence().counts = std::move(first.counts);
  count_again(session, first.recorded.runs.back());
}

}  // namespace cppbench::workflow
