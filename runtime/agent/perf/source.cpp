#include "agent/perf/source.h"

#include <queue>

#include "agent/perf/kernel_symbols.h"
#include "agent/perf/records.h"

namespace cppbench::agent {
namespace {

Moment moment_of(const PerfRecord& record) {
  return {record.identity.time, {record.identity.pid, record.identity.tid}, record.identity.cpu};
}

format::ThreadState state_after_switch(const PerfRecord& record) {
  if ((record.header.misc & PERF_RECORD_MISC_SWITCH_OUT) == 0) return format::ThreadState::running;
  const bool preempted = (record.header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0;
  return preempted ? format::ThreadState::runnable : format::ThreadState::blocked;
}

struct PerfTaskFields {
  std::int32_t pid;
  std::int32_t parent_pid;
  std::int32_t tid;
  std::int32_t parent_tid;
};

struct PendingRing {
  Nanoseconds time;
  PerfRing* ring;
  bool has_waits;

  bool operator<(const PendingRing& other) const { return time > other.time; }
};

}  // namespace

PerfSource::PerfSource(const PerfPlan& plan, const PerfTarget& target, Recording& recording, ProbeFeed& probe)
    : recording_(recording),
      probe_(probe),
      event_(plan.event),
      streams_(plan, target),
      on_cpu_(recording.phases()),
      waits_(recording) {}

PerfFindings PerfSource::findings() const {
  const format::RunPhase phase = recording_.measured_phase();
  const std::uint64_t accounted =
      recording_.weights()[phase] +
      (recording_.lost_samples() + staggered_[phase]) * streams_.attributes().sample_period;
  return {threads_started_[phase], processes_started_[phase], stacks_cut_short_[phase],
          std::max<Nanoseconds>(on_cpu_.total()[phase] - static_cast<Nanoseconds>(accounted), 0)};
}

void PerfSource::describe() const {
  recording_.facts()
      .add("sampler", "perf")
      .add("event", event_->name)
      .add("is_time", event_->is_time() ? 1 : 0)
      .add("samples_kernel", streams_.sees_kernel() ? 1 : 0)
      .add_each("kernel_symbol", kernel_symbols_for(kernel_addresses_));
  // From precision 2 on, the address is that of the instruction itself.
  if (const unsigned precision = streams_.attributes().precise_ip; event_->is_hardware() && precision < 2)
    recording_.note(format::Note::imprecise_addresses, std::to_string(precision));
  if (throttled_) recording_.note(format::Note::sampling_throttled);
  const Nanoseconds kernel_time = findings().kernel_time;
  if (kernel_time * 50 > on_cpu_.total()[recording_.measured_phase()]) {
    recording_.unsampled_time("[kernel]", kernel_time);
    recording_.note(format::Note::kernel_not_sampled);
  }
}

void PerfSource::add_descriptors(std::vector<pollfd>& descriptors) const {
  for (const PerfRing& ring : streams_.rings()) descriptors.push_back({ring.descriptor(), POLLIN, 0});
  for (const PerfRing& ring : streams_.wait_rings()) descriptors.push_back({ring.descriptor(), POLLIN, 0});
}

Nanoseconds PerfSource::collect() {
  const Nanoseconds now = now_ns();
  drain_until(now);
  return now + 10 * kMillisecond;
}

void PerfSource::run_ended() {
  drain_until(now_ns());
  on_cpu_.all_leave(now_ns());
  waits_.forget_threads();
}

// A record that is still being written may be a little older than `time`. But its thread cannot go on until
// it is written, so whatever it causes is younger, and waits for the next round.
void PerfSource::drain_until(Nanoseconds time) {
  std::priority_queue<PendingRing> pending;
  const auto enqueue = [&](PerfRing& ring, bool has_waits) {
    if (const Nanoseconds next = ring.front_time(); next <= time) pending.push({next, &ring, has_waits});
  };
  for (PerfRing& ring : streams_.rings()) enqueue(ring, false);
  for (PerfRing& ring : streams_.wait_rings()) enqueue(ring, true);
  while (!pending.empty()) {
    const PendingRing oldest = pending.top();
    pending.pop();
    probe_.drain_until(oldest.time);
    oldest.has_waits ? handle_wait(oldest.ring->front()) : handle(oldest.ring->front());
    oldest.ring->pop();
    enqueue(*oldest.ring, oldest.has_waits);
  }
  probe_.drain_until(time);

  // A stack costs the program a few microseconds, which adds up beyond this rate.
  constexpr Nanoseconds kTimeForWaitStack = 200 * kMicrosecond;
  constexpr std::int64_t kFreeWaitStacks = 1000;
  if (waits_overflowed_ || wait_stacks_ > kFreeWaitStacks + (time - began_) / kTimeForWaitStack)
    streams_.stop_wait_stacks();
}

void PerfSource::handle(const PerfRecord& record) {
  if (record.header.type == PERF_RECORD_LOST) {
    PerfFields fields(record.body);
    fields.take<std::uint64_t>();
    return recording_.lost(fields.take<std::uint64_t>());
  }
  if (record.header.type == PERF_RECORD_FORK) return handle_fork(record);
  const Moment at = moment_of(record);
  // Pid 0 is the idle task.
  if (at.task.pid == 0 || strangers_.count(at.task.pid) != 0) return;
  switch (record.header.type) {
    case PERF_RECORD_SAMPLE:
      return handle_sample(at, record);
    case PERF_RECORD_MMAP2:
      return handle_mapping(at, record);
    case PERF_RECORD_COMM:
      return handle_name(at, record);
    case PERF_RECORD_EXIT:
      on_cpu_.leaves(at);
      waits_.forget_thread(at.task.tid);
      probe_.forget_thread(at.task.tid);
      return recording_.ended(at);
    case PERF_RECORD_SWITCH:
      if (!event_) return recording_.switched(at, state_after_switch(record));
      return state_after_switch(record) == format::ThreadState::running ? on_cpu_.arrives(at)
                                                                        : on_cpu_.leaves(at);
    default:
      throttled_ = throttled_ || record.header.type == PERF_RECORD_THROTTLE;
  }
}

void PerfSource::handle_wait(const PerfRecord& record) {
  const Moment at = moment_of(record);
  if (record.header.type == PERF_RECORD_LOST) waits_overflowed_ = true;
  if (strangers_.count(at.task.pid) != 0) return;
  if (record.header.type == PERF_RECORD_SWITCH) waits_.switched(at, state_after_switch(record));
  if (record.header.type != PERF_RECORD_SAMPLE) return;
  StackView stack = parse_perf_sample(record, 0).stack;
  trim_stack(at.task.tid, stack);
  waits_.save_stack(at.task.tid, stack);
  ++wait_stacks_;
}

void PerfSource::handle_sample(const Moment& at, const PerfRecord& record) {
  const ProbeFeed::Thread* thread = probe_.find_thread(at.task.tid);
  if (thread != nullptr && thread->staggering) {
    ++staggered_[recording_.phases().phase()];
    return;
  }
  const perf_event_attr& attributes = streams_.attributes();
  // A thread may have been on its CPU since before we attached.
  if (attributes.context_switch != 0) on_cpu_.arrives(at);
  PerfSample sample = parse_perf_sample(record, attributes.sample_type);
  StackView& stack = sample.stack;
  if (!trim_stack(at.task.tid, stack)) ++stacks_cut_short_[recording_.phases().phase()];
  if (!stack.registers && stack.kernel_frames.empty())
    stack.label = stack.in_kernel ? "[kernel]" : "[unknown]";
  kernel_addresses_.insert(stack.kernel_frames.begin(), stack.kernel_frames.end());
  recording_.sample(at, stack, attributes.freq != 0 ? sample.period : attributes.sample_period);
}

bool PerfSource::trim_stack(pid_t tid, StackView& stack) {
  const ProbeFeed::Thread* thread = probe_.find_thread(tid);
  if (thread == nullptr || !stack.registers) return true;
  const std::uint64_t depth = thread->stack_top - stack.registers->sp();
  if (depth > format::kDeepestStack) return true;
  stack.memory = stack.memory.substr(0, depth);
  return stack.memory.size() == depth;
}

void PerfSource::handle_fork(const PerfRecord& record) {
  const auto task = PerfFields(record.body).take<PerfTaskFields>();
  if (strangers_.count(task.parent_pid) != 0) {
    strangers_.insert(task.pid);
    return;
  }
  strangers_.erase(task.pid);
  ++(task.pid == task.parent_pid ? threads_started_ : processes_started_)[recording_.phases().phase()];
  const Moment at{record.identity.time, {task.pid, task.tid}, record.identity.cpu};
  recording_.forked(at, {task.parent_pid, task.parent_tid});
  if (!event_) recording_.switched(at, format::ThreadState::runnable);
}

void PerfSource::handle_name(const Moment& at, const PerfRecord& record) {
  PerfFields fields(record.body);
  // One thread may name another.
  const Moment named{at.time, fields.take<TaskId>(), at.cpu};
  if ((record.header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0) {
    probe_.forget_thread(at.task.tid);
    recording_.executed(at);
    // Our events begin here, with the thread already on its CPU.
    if (!event_) recording_.switched(at, format::ThreadState::running);
    if (streams_.attributes().context_switch != 0) on_cpu_.arrives(at);
  }
  recording_.named(named, fields.text());
}

void PerfSource::handle_mapping(const Moment& at, const PerfRecord& record) {
  struct Fields {
    TaskId task;
    std::uint64_t start, size, offset, device, inode, generation, protection_and_flags;
  };
  PerfFields fields(record.body);
  const auto mapping = fields.take<Fields>();
  recording_.mapped(
      at, {mapping.start, mapping.start + mapping.size, mapping.offset, mapping.inode, fields.text()});
}

}  // namespace cppbench::agent
