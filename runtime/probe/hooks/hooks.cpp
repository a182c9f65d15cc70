// The functions that -finstrument-functions calls. Their quick paths make no call and save no register, and
// hand every surprise to the careful ones.

#include "probe/hooks/counts_file.h"
#include "probe/hooks/entry_points.h"
#include "probe/hooks/startup.h"
#include "probe/hooks/threads.h"

namespace cppbench::probe::hooks {
namespace {

[[gnu::always_inline]] inline void count(const Tracker& tracker, const Edge& edge) {
  // 1 inside a region, in fewer instructions than a comparison takes.
  ++edge.calls[static_cast<uint32_t>(-__atomic_load_n(tracker.open_regions, __ATOMIC_RELAXED)) >> 31];
}

[[gnu::always_inline]] inline void trace_entry(trace::Writer& writer, uint32_t function_id) {
  if (__builtin_expect(function_id == trace::kLeftOut, false)) {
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
  const uint32_t parent = calls.overflowed() ? format::counts::kUnknownParent : calls.top()->callee.context;
  Edge* edge = tracker->edges.find_or_add(parent, function, writer);
  if (edge == nullptr) {
    note_lost_calls(1);
    calls.push({call, {format::counts::kUnknownParent, trace::kLeftOut}});
    return;
  }
  edge->reach = reach;
  const bool pushed = calls.push({call, edge->callee});
  if (writer == nullptr) {
    count(*tracker, *edge);
  } else {
    trace_entry(*writer, pushed ? edge->callee.function_id : trace::kLeftOut);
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

// The quick paths exist once for each pass. `kMode` is kCounting or kTracing.

/// Ends an entry hook. The tracker is busy.
template <uint32_t kMode>
[[gnu::always_inline]] inline void push(Thread& thread, const Call& call, const Edge& edge) {
  Tracker& tracker = thread.trackers[0];
  Frame* frame = tracker.stack.top() + 1;
  *frame = {call, edge.callee};
  tracker.stack.set_top(frame);
  const uint32_t id = edge.callee.function_id;
  if (kMode == kCounting) count(tracker, edge);
  tracker.set_gate(tracker.generation + kMode);
  if (kMode == kTracing) trace_entry(thread.writer, id);
}

template <uint32_t kMode>
[[gnu::always_inline]] inline uint32_t parent_in(const Tracker& tracker) {
  return kMode == kTracing ? format::counts::kThreadRoot : tracker.stack.top()->callee.context;
}

/// For an edge that is not in its first slot. The tracker is busy.
template <uint32_t kMode>
[[gnu::noinline]] void enter_by_search(uintptr_t function, uintptr_t call_site, uintptr_t stack,
                                       uintptr_t hook_site, Thread& thread) {
  Tracker& tracker = thread.trackers[0];
  const Call call{function, call_site, stack};
  const Edge* edge = tracker.edges.find(parent_in<kMode>(tracker), function);
  if (edge != nullptr && can_push(tracker, call, *edge)) return push<kMode>(thread, call, *edge);
  tracker.set_gate(kClosed);
  enter_carefully(function, call_site, stack, hook_site);
}

template <uint32_t kMode, typename HookSite>
[[gnu::always_inline]] inline void enter_quickly(Thread& thread, const Call& call, HookSite hook_site) {
  Tracker& tracker = thread.trackers[0];
  tracker.set_gate(kBusy);
  const Edge* edge = tracker.edges.find_in_first_slot(parent_in<kMode>(tracker), call.function);
  if (__builtin_expect(edge == nullptr || !can_push(tracker, call, *edge), false))
    return enter_by_search<kMode>(call.function, call.call_site, call.stack, hook_site(), thread);
  push<kMode>(thread, call, *edge);
}

template <uint32_t kMode>
[[gnu::always_inline]] inline void leave_quickly(Thread& thread, uint32_t gate, uintptr_t function) {
  Tracker& tracker = thread.trackers[0];
  tracker.set_gate(kBusy);
  Frame* ended = tracker.stack.top();
  if (__builtin_expect(ended->call.function != function, false)) {
    tracker.set_gate(kClosed);
    return leave_carefully(function);
  }
  tracker.stack.set_top(ended - 1);
  const bool traced = kMode == kTracing && ended->callee.is_traced();
  tracker.set_gate(gate);
  if (__builtin_expect(traced, true)) trace::leave(thread.writer);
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
    const uint32_t gate = thread->trackers[0].gate;
    if (__builtin_expect(gate == current, true)) return enter_quickly<kCounting>(*thread, call, hook_site);
    if (__builtin_expect(gate == current + kTracing, true))
      return enter_quickly<kTracing>(*thread, call, hook_site);
  }
  enter_carefully(call.function, call.call_site, stack, hook_site());
}

[[gnu::always_inline]] inline void leave(void* address) {
  const auto function = reinterpret_cast<uintptr_t>(address);
  const uint32_t current = __atomic_load_n(&generation, __ATOMIC_RELAXED);
  if (__builtin_expect(current == 0, false)) return;
  Thread* thread = this_thread_if_known();
  if (__builtin_expect(thread != nullptr, true)) {
    const uint32_t gate = thread->trackers[0].gate;
    if (__builtin_expect(gate == current, true)) return leave_quickly<kCounting>(*thread, gate, function);
    if (__builtin_expect(gate == current + kTracing, true))
      return leave_quickly<kTracing>(*thread, gate, function);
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
