#include "agent/record/probe_feed.h"

#include <cstring>

#include "agent/record/ticks.h"

namespace cppbench::agent {
namespace {

/// Removes the part from the payload's start. What is missing reads as zero.
template <typename Part>
Part take_part(std::string_view& payload) {
  Part part{};
  const std::size_t size = std::min(sizeof part, payload.size());
  std::memcpy(&part, payload.data(), size);
  payload.remove_prefix(size);
  return part;
}

std::string_view take_terminated(std::string_view& payload) {
  const std::string_view text = payload.substr(0, payload.find('\0'));
  payload.remove_prefix(std::min(text.size() + 1, payload.size()));
  return text;
}

std::string_view thread_name(const format::ThreadEntry& entry) {
  return {entry.name, strnlen(entry.name, sizeof entry.name)};
}

}  // namespace

void ProbeFeed::run_starting() {
  threads_.clear();
  in_main_ = main_ended_ = false;
  recording_.run_started();
  if (!follows_phases_) recording_.enter_phase(format::RunPhase::in_main, now_ns());
}

Nanoseconds ProbeFeed::collect() {
  if (!self_paced_) return kNever;
  const Nanoseconds now = now_ns();
  drain_until(now);
  return now + 10 * kMillisecond;
}

void ProbeFeed::run_ended() {
  drain(kNever, true);
  follow_load_until(kNever);
  if (const std::uint64_t lost = std::exchange(control_.shared().ring_lost, 0)) recording_.lost(lost);
}

ProbeFeed::Thread* ProbeFeed::find_thread(pid_t tid) {
  const auto found = threads_.find(tid);
  return found != threads_.end() ? &found->second : nullptr;
}

void ProbeFeed::drain_until(Nanoseconds time) {
  drain(time, false);
  follow_load_until(time);
}

void ProbeFeed::follow_load_until(Nanoseconds time) {
  while (!load_changes_.empty() && load_changes_.begin()->first <= time) {
    const auto change = load_changes_.extract(load_changes_.begin());
    change_phase(change.mapped() ? format::EntryKind::region_begins : format::EntryKind::region_ends,
                 change.key());
  }
}

void ProbeFeed::drain(Nanoseconds until, bool writers_are_gone) {
  format::Control& shared = control_.shared();
  const std::uint64_t head = __atomic_load_n(&shared.ring_head, __ATOMIC_ACQUIRE);
  if (head - tail_ > control_.ring_size()) throw Failure("the program overwrote the probe's memory");
  while (tail_ < head) {
    const std::uint32_t offset = tail_ & (control_.ring_size() - 1);
    char* entry = control_.ring() + offset;
    auto* live = reinterpret_cast<format::EntryHeader*>(entry);
    // An entry stays unfinished for good if its writer was killed.
    if (__atomic_load_n(&live->kind, __ATOMIC_ACQUIRE) == 0 && !writers_are_gone) return;
    const format::EntryHeader header = *live;
    if (header.payload_size > control_.ring_size() - offset - sizeof header)
      throw Failure("the program overwrote the probe's memory");
    if (!writers_are_gone && static_cast<Nanoseconds>(header.time_ns) > until) return;

    follow_load_until(static_cast<Nanoseconds>(header.time_ns));
    handle(header, {entry + sizeof header, header.payload_size});
    const std::uint32_t size = format::entry_size(header.payload_size);
    std::memset(entry, 0, size);
    tail_ += size;
    __atomic_store_n(&shared.ring_tail, tail_, __ATOMIC_RELEASE);
  }
}

void ProbeFeed::handle(const format::EntryHeader& header, std::string_view payload) {
  const Moment at{static_cast<Nanoseconds>(header.time_ns), {header.pid, header.tid}, -1};
  switch (const auto kind = static_cast<format::EntryKind>(header.kind)) {
    case format::EntryKind::code_loaded: {
      const auto code = take_part<format::CodeEntry>(payload);
      const std::string_view name = take_terminated(payload);
      return recording_.code_loaded(at, code, name, take_terminated(payload));
    }
    case format::EntryKind::code_unloaded:
      return recording_.code_unloaded(at, take_part<format::CodeEntry>(payload));
    case format::EntryKind::thread_begins:
      return begin_thread(at, take_part<format::ThreadEntry>(payload));
    case format::EntryKind::thread_ends:
      return end_thread(at, take_part<format::ThreadEntry>(payload));
    case format::EntryKind::stagger_begins:
    case format::EntryKind::stagger_ends:
      if (Thread* thread = find_thread(at.task.tid))
        thread->staggering = kind == format::EntryKind::stagger_begins;
      return;
    case format::EntryKind::thread_pauses:
    case format::EntryKind::thread_resumes:
      return recording_.set_paused(at.task.tid, kind == format::EntryKind::thread_pauses);
    case format::EntryKind::sample: {
      const auto entry = take_part<format::SampleEntry>(payload);
      return take_sample(at, entry, payload);
    }
    case format::EntryKind::maps_text:
      return add_maps_text(at, payload);
    default:
      if (follows_phases_) change_phase(kind, at.time);
  }
}

void ProbeFeed::change_phase(format::EntryKind kind, Nanoseconds time) {
  using format::EntryKind;
  using format::RunPhase;

  if (kind == EntryKind::main_begins) {
    in_main_ = true;
    if (recording_.phases().phase() == RunPhase::before_main) recording_.enter_phase(RunPhase::in_main, time);
  } else if (kind == EntryKind::main_ends) {
    main_ended_ = true;
    recording_.enter_phase(RunPhase::after_main, time);
  } else if (kind == EntryKind::region_begins) {
    recording_.enter_phase(RunPhase::in_region, time);
  } else if (kind == EntryKind::region_ends) {
    const RunPhase outside = in_main_ ? RunPhase::in_main : RunPhase::before_main;
    recording_.enter_phase(main_ended_ ? RunPhase::after_main : outside, time);
  }
}

void ProbeFeed::begin_thread(const Moment& at, const format::ThreadEntry& entry) {
  Thread& thread = threads_[at.task.tid];
  // After an exec, the thread's clock goes on from its last sample.
  const Nanoseconds accounted = at.task.tid == at.task.pid ? thread.weights.given() : 0;
  time_before_announcements_ +=
      std::max<Nanoseconds>(static_cast<Nanoseconds>(entry.exact_ns) - accounted, 0);
  thread = {};
  thread.stack_top = entry.stack_top;
  thread.name = thread_name(entry);

  if (control_.shared().timer == format::TimerClock::off) return;
  // Ticks of user time are not meant to keep up with the exact time.
  const bool ticks_are_whole = control_.shared().timer == format::TimerClock::user_and_system;
  thread.weights = TickWeights(entry, ticks_are_whole ? tick_length() : 0);
  // A process sends its own mappings with its first sample, so a fork counts as a fresh start.
  at.task.tid == at.task.pid ? recording_.executed(at) : recording_.forked(at, {at.task.pid, at.task.pid});
  recording_.named(at, thread_name(entry));
}

void ProbeFeed::take_sample(const Moment& at, const format::SampleEntry& entry, std::string_view stack) {
  Thread* thread = find_thread(at.task.tid);
  if (thread == nullptr || entry.registers.sp_index >= 32) return recording_.lost(1);
  if (thread->name != thread_name(entry.thread)) {
    thread->name = thread_name(entry.thread);
    recording_.named(at, thread->name);
  }
  const TickWeights::Weight weight = thread->weights.weigh(entry.thread);
  time_between_ticks_ += weight.unseen;
  const Nanoseconds earlier = has_last_stack(*thread) ? weight.unseen / 2 : 0;
  if (earlier > 0) recording_.sample(at, thread->last_stack.view(), earlier);
  if (weight.total > 0)
    recording_.sample(at, {entry.registers, stack, {}, false, {}}, weight.total - earlier);
  thread->last_stack.registers = entry.registers;
  thread->last_stack.memory = stack;
  thread->last_phase = recording_.phases().phase();
}

bool ProbeFeed::has_last_stack(const Thread& thread) const {
  return thread.last_stack.registers && thread.last_phase == recording_.phases().phase();
}

void ProbeFeed::end_thread(const Moment& at, const format::ThreadEntry& entry) {
  Thread* thread = find_thread(at.task.tid);
  if (thread == nullptr) return;
  const Nanoseconds weight = has_last_stack(*thread) ? thread->weights.settle(entry) : 0;
  if (weight > 0) recording_.sample(at, thread->last_stack.view(), weight);
  thread->last_stack = {};
}

void ProbeFeed::add_maps_text(const Moment& at, std::string_view piece) {
  Thread* thread = find_thread(at.task.tid);
  if (thread == nullptr) return;
  thread->maps += piece;
  if (piece.empty()) recording_.update_maps(at, std::exchange(thread->maps, {}));
}

}  // namespace cppbench::agent
