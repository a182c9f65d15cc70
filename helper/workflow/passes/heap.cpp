#include "support/warnings/heap.h"

#include "workflow/heap_watch.h"
#include "workflow/passes/session.h"

namespace cppbench::workflow {
namespace {

analysis::HeapObservations observe_heap(PassSession& session, const HeapWatch& watch,
                                        const device::RecordRequest& request) {
  const device::Recorded recorded = session.record(session.timed_program(true), request);
  session.check_run(recorded);
  session.workbench().stages().begin("symbols");
  std::optional<analysis::HeapObservations> sum;
  for (const device::RecordedPart& part : recorded.parts()) {
    analysis::HeapObservations more =
        analysis::resolve_heap(watch.read(recorded, part), session.symbolizer());
    sum = sum ? analysis::sum_of_ranks(std::move(*sum), std::move(more)) : std::move(more);
  }
  analysis::HeapObservations observations = std::move(sum).value();
  observations.iterations = std::max(recorded.iterations.value_or(1), 1.0);
  if (watch.counts_below_new()) observations.notes.push_back(warnings::kCountedAtMalloc());
  if (recorded.runs.back().failure) observations.notes.push_back(warnings::kLiveAtFailure());
  const std::optional<device::Load>& load = recorded.runs.back().load;
  const auto leaks = [](const auto& stack) { return stack.cost.leaked_bytes > 0; };
  if (load && load->was_killed && std::ranges::any_of(observations.stacks, leaks))
    observations.notes.push_back(warnings::kLiveInServer());
  return observations;
}

}  // namespace

void run_heap_pass(PassSession& session) {
  session.announce(format::Pass::heap, "Counting allocations");
  const HeapWatch watch(session.timed_variant().executable);
  device::RecordRequest request = watch.request();
  analysis::HeapObservations observations = observe_heap(session, watch, request);
  if (observations.iterations > 1 && !observations.stacks.empty()) {
    session.workbench().stages().begin(format::pass_name(format::Pass::heap));
    request.most_iterations = 1;
    analysis::take_peak_from(observe_heap(session, watch, request), observations);
  }
  if (session.plain()) observations.profile.resident_peak_bytes = session.plain()->resident_peak_bytes;
  session.evidence().heap = std::move(observations);
}

}  // namespace cppbench::workflow
