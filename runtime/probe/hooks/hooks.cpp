// The functions that -finstrument-functions calls. Their quick paths make no call and save no register, and
// hand every surprise to the careful ones.

#include "probe/hooks/counts_file.h"
#include "probe/hooks/entry_points.h"
#include "probe/hooks/startup.h"
#include "probe/hooks/threads.h"

namespace cppbench::probe::hooks {
namespace {

[[gnu::always_inline]] inline void count(const Tracker& tracker, const Edge& edge) {
  ++edge.calls[__atomic_load_n(tracker.open_regions, __ATOMIC_RELAXED) != 0];
}

[[gnu::always_inline]] inline void trace_entry(trace::Writer& writer, uint32_t function_id) {
  if (function_id == trace::kLeftOut) {
    trace::skip(writer);
  } else {
    trace::enter(writer, function_id);
  }
}

[[gnu::noinline]] void enter_carefully(uintptr_t function, uintptr_t call_site, uintptr_t stack,
                                       uintptr_t hook_site) {
  if (__atomic_load_n(&generation, __ATOMIC_RELAXED) == 0) return count_early_call(function);
  const HeldTracker tracker;
  if (!tracker) return note_lost_calls(1);
  const Call call{function, call_site, stack};
  CallStack& calls = tracker->stack;
  trace::Writer* writer = tracker.writer();

  const uint32_t reach = calls.top()->holds(call) ? kLeastReach : measure_reach(call, hook_site);
  calls.drop_abandoned(call, reach, writer);
  const uint32_t parent = calls.overflowed() ? format::counts::kUnknownParent : calls.top()->context;
  Edge* edge = tracker->edges.find_or_add(parent, function, writer);
  if (edge == nullptr) {
    note_lost_calls(1);
    calls.push({call, format::counts::kUnknownParent, false});
    return;
  }
  edge->reach = reach;
  const bool pushed = calls.push({call, edge->context, edge->function_id != trace::kLeftOut});
  if (writer == nullptr) {
    count(*tracker, *edge);
  } else {
    trace_entry(*writer, pushed ? edge->function_id : trace::kLeftOut);
  }
}

[[gnu::noinline]] void leave_carefully(uintptr_t function) {
  const HeldTracker tracker;
  if (tracker) tracker->stack.leave(function, tracker.writer());
}

/// Whether all is as expected for a call along this edge.
[[gnu::always_inline]] inline bool can_push(const Tracker& tracker, const Call& call, const Edge& edge) {
  return __builtin_expect(!tracker.stack.is_full(), true) && tracker.stack.top()->encloses(call, edge.reach);
}

[[gnu::always_inline]] inline void push(Tracker& tracker, const Call& call, const Edge& edge) {
  Frame* frame = tracker.stack.top() + 1;
  frame->call = call;
  frame->context = edge.context;
  tracker.stack.set_top(frame);
}

/// Gives the frame that ended, if all is as expected. Either way the tracker is busy afterwards.
[[gnu::always_inline]] inline const Frame* pop_quickly(Tracker& tracker, uintptr_t function) {
  tracker.set_gate(kBusy);
  Frame* top = tracker.stack.top();
  if (__builtin_expect(top->call.function != function, false)) return nullptr;
  tracker.stack.set_top(top - 1);
  return top;
}

/// For an edge that is not in its first slot. The tracker is busy.
[[gnu::noinline]] void enter_by_search(uintptr_t function, uintptr_t call_site, uintptr_t stack,
                                       uintptr_t hook_site, Thread& thread) {
  Tracker& tracker = thread.trackers[0];
  const Call call{function, call_site, stack};
  const Edge* edge = tracker.edges.find(tracker.stack.top()->context, function);
  if (edge == nullptr || !can_push(tracker, call, *edge)) {
    tracker.set_gate(kClosed);
    return enter_carefully(function, call_site, stack, hook_site);
  }
  push(tracker, call, *edge);
  count(tracker, *edge);
  tracker.set_gate(tracker.generation);
}

[[gnu::noinline]] void enter_traced(uintptr_t function, uintptr_t call_site, uintptr_t stack,
                                    uintptr_t hook_site, Thread& thread) {
  Tracker& tracker = thread.trackers[0];
  const Call call{function, call_site, stack};
  tracker.set_gate(kBusy);
  const Edge* edge = tracker.edges.find(format::counts::kThreadRoot, function);
  if (__builtin_expect(edge == nullptr || !can_push(tracker, call, *edge), false)) {
    tracker.set_gate(kClosed);
    return enter_carefully(function, call_site, stack, hook_site);
  }
  const uint32_t id = edge->function_id;
  push(tracker, call, *edge);
  tracker.stack.top()->traced = id != trace::kLeftOut;
  tracker.set_gate(tracker.generation + kTracing);
  trace_entry(thread.writer, id);
}

[[gnu::noinline]] void leave_traced(uintptr_t function, Thread& thread) {
  Tracker& tracker = thread.trackers[0];
  const Frame* ended = pop_quickly(tracker, function);
  if (ended == nullptr) {
    tracker.set_gate(kClosed);
    return leave_carefully(function);
  }
  const bool traced = ended->traced != 0;
  tracker.set_gate(tracker.generation + kTracing);
  if (traced) trace::leave(thread.writer);
}

/// `hook_site` is a function, so that the quick path spends no register on it.
template <typename HookSite>
[[gnu::always_inline]] inline void enter(void* address, void* return_address, uintptr_t stack,
                                         HookSite hook_site) {
  const Call call{reinterpret_cast<uintptr_t>(address), reinterpret_cast<uintptr_t>(return_address), stack};
  // The generation comes first: the ifunc resolvers of a static program run before there is a thread pointer.
  const uint32_t current = __atomic_load_n(&generation, __ATOMIC_RELAXED);
  Thread* thread = __builtin_expect(current != 0, true) ? this_thread_if_known() : nullptr;
  if (__builtin_expect(thread != nullptr, true)) {
    Tracker& tracker = thread->trackers[0];
    if (__builtin_expect(tracker.gate == current, true)) {
      tracker.set_gate(kBusy);
      const Edge* edge = tracker.edges.find_in_first_slot(tracker.stack.top()->context, call.function);
      if (__builtin_expect(edge == nullptr || !can_push(tracker, call, *edge), false))
        return enter_by_search(call.function, call.call_site, stack, hook_site(), *thread);
      push(tracker, call, *edge);
      count(tracker, *edge);
      return tracker.set_gate(tracker.generation);
    }
    if (tracker.gate == current + kTracing)
      return enter_traced(call.function, call.call_site, stack, hook_site(), *thread);
  }
  enter_carefully(call.function, call.call_site, stack, hook_site());
}

[[gnu::always_inline]] inline void leave(void* address) {
  const auto function = reinterpret_cast<uintptr_t>(address);
  const uint32_t current = __atomic_load_n(&generation, __ATOMIC_RELAXED);
  if (__builtin_expect(current == 0, false)) return;
  Thread* thread = this_thread_if_known();
  if (__builtin_expect(thread != nullptr, true)) {
    Tracker& tracker = thread->trackers[0];
    if (__builtin_expect(tracker.gate == current, true)) {
      if (pop_quickly(tracker, function) != nullptr) return tracker.set_gate(current);
      tracker.set_gate(kClosed);
    } else if (tracker.gate == current + kTracing) {
      return leave_traced(function, *thread);
    }
  }
  leave_carefully(function);
}

}  // namespace
}  // namespace cppbench::probe::hooks

extern "C" {

[[gnu::aligned(64)]] void __cyg_profile_func_enter(void* function, void* call_site) {
  cppbench::probe::hooks::enter(
      function, call_site, CPPBENCH_CALLER_STACK(), []() __attribute__((always_inline)) {
        return reinterpret_cast<uintptr_t>(__builtin_return_address(0));
      });
}

[[gnu::aligned(64)]] void __cyg_profile_func_exit(void* function, void* /*call_site*/) {
  cppbench::probe::hooks::leave(function);
}

void cppbench_enter(void* function, void* call_site, uintptr_t stack, void* hook_site) {
  cppbench::probe::hooks::enter(function, call_site, stack,
                                [=] { return reinterpret_cast<uintptr_t>(hook_site); });
}

void cppbench_leave(void* function) { cppbench::probe::hooks::leave(function); }
}
