#include "agent/trace/system_call_tracer.h"

#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <numeric>

#include "agent/trace/system_call_names.h"

namespace cppbench::agent {
namespace {

constexpr int kSystemCallStop = SIGTRAP | 0x80;
/// What the C library may keep above a thread's first stack pointer.
constexpr std::uint64_t kStackTopMargin = 256;

bool is_call_of_probe(pid_t tid, std::uint64_t pc) {
  char code[16];
  const std::string_view following(code, read_memory(tid, pc, code, sizeof code));
  return following.find(CPPBENCH_OWN_CALL_MARK) != std::string_view::npos;
}

bool may_map_code(const std::string& name, const TraceeState& state) {
  if (!state.native) return true;
  return (state.third_argument & PROT_EXEC) != 0 && (name == "mmap" || name == "mmap2" || name == "mprotect");
}

}  // namespace

void SystemCallTracer::run_started(pid_t pid) {
  constexpr int kOptions = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_TRACECLONE |
                           PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_EXITKILL;
  if (!ptrace_request(PTRACE_SEIZE, pid, kOptions)) fail_errno("cannot trace the program");
  program_began_ = false;
  Thread& thread = threads_[pid];
  thread.id = {pid, pid};
}

void SystemCallTracer::task_changed(pid_t tid, int status) {
  const Nanoseconds now = now_ns();
  probe_.drain_until(now);
  if (!WIFSTOPPED(status)) {
    if (const auto ended = threads_.extract(tid)) end_thread(ended.mapped(), now);
    return;
  }

  const int signal = WSTOPSIG(status);
  const int event = status >> 16;
  if (event == PTRACE_EVENT_EXEC) finish_exec(tid, now);
  Thread& thread = thread_for(tid, now);
  ++thread.account.stops;
  if (signal == kSystemCallStop) return thread.call ? leave_call(thread, now) : enter_call(thread, now);
  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    ptrace_request(PTRACE_LISTEN, tid);  // SIGSTOP and its like keep their meaning
    return;
  }
  // A signal that the program ignores would not have interrupted it without us.
  if (event == 0 && (signal == SIGCHLD || signal == SIGWINCH || signal == SIGURG)) {
    const std::uint64_t caught = read_status_number(tid, "SigCgt", 16);
    if ((caught >> (signal - 1) & 1) == 0) resume_interrupted_call(tid);
  }
  ptrace_request(program_began_ ? PTRACE_SYSCALL : PTRACE_CONT, tid, event == 0 ? signal : 0);
}

void SystemCallTracer::run_ended() {
  const Nanoseconds now = now_ns();
  probe_.drain_until(now);
  for (const auto& [tid, thread] : threads_) end_thread(thread, now);
  threads_.clear();
}

// A new thread may stop before its parent tells of it, so /proc is asked instead.
SystemCallTracer::Thread& SystemCallTracer::thread_for(pid_t tid, Nanoseconds now) {
  const auto [entry, is_new] = threads_.try_emplace(tid);
  Thread& thread = entry->second;
  if (!is_new) return thread;
  thread.id = {static_cast<pid_t>(read_status_number(tid, "Tgid")), tid};
  pid_t parent = thread.id.pid;
  if (thread.id.pid == tid) {
    const TaskStat stat = read_task_stat(thread.id).value_or(TaskStat{});
    parent = stat.parent;
    thread.stack_top = stat.first_stack_top + kStackTopMargin;
    stale_maps_.insert(tid);
  } else if (const std::optional<TraceeState> state = read_tracee(tid)) {
    thread.stack_top = state->registers.sp() + kStackTopMargin;
  }
  recording_.forked({now, thread.id, -1}, {parent, parent});
  return thread;
}

void SystemCallTracer::enter_call(Thread& thread, Nanoseconds now) {
  const pid_t tid = thread.id.tid;
  Call& call = thread.call.emplace(Call{});
  const std::optional<TraceeState> state = read_tracee(tid);
  if (state && !is_call_of_probe(tid, state->registers.pc)) {
    if (stale_maps_.erase(thread.id.pid) != 0) recording_.refresh_maps({now, thread.id, -1}, 0);
    call.name = &system_call_name(state->call_number, state->native);
    core_.call_begins(tid, *call.name, now);
    call.maps_code = may_map_code(*call.name, *state);
    call.phase = recording_.phases().phase();
    call.entered = recording_.phases().read(now);
    thread.stack.registers = state->registers;
    copy_stack(tid, thread.stack_top, thread.stack);
    timer_.enter(thread.id, thread.account);
  }
  ptrace_request(PTRACE_SYSCALL, tid);
}

void SystemCallTracer::leave_call(Thread& thread, Nanoseconds now) {
  if (thread.call->name == nullptr) {
    ptrace_request(PTRACE_SYSCALL, thread.id.tid);
  } else {
    const std::optional<TraceeState> state = read_tracee(thread.id.tid);
    const CallTimer::Result time = timer_.leave(thread.id, thread.account, now);
    ptrace_request(PTRACE_SYSCALL, thread.id.tid);
    constexpr std::int64_t kLargestError = 4095;
    record_call(thread, now, time, state && state->result < 0 && state->result >= -kLargestError);
  }
  thread.call.reset();
}

void SystemCallTracer::record_call(Thread& thread, Nanoseconds now, const CallTimer::Result& time,
                                   bool failed) {
  const Call& call = *thread.call;
  if (call.maps_code) stale_maps_.insert(thread.id.pid);
  recording_.system_call({now, thread.id, -1}, thread.stack.view(), call.phase, *call.name, time.duration,
                         failed);
  if (time.blocked > 0) record_wait(thread, now, time.blocked);
}

/// Shares the blocked time out among the phases that the call lasted through.
void SystemCallTracer::record_wait(const Thread& thread, Nanoseconds now, Nanoseconds blocked) {
  PhaseTimes times = recording_.phases().since(thread.call->entered, now);
  const Nanoseconds total = std::accumulate(times.amounts.begin(), times.amounts.end(), Nanoseconds{1});
  const double share = static_cast<double>(blocked) / static_cast<double>(total);
  for (Nanoseconds& time : times.amounts) time = static_cast<Nanoseconds>(static_cast<double>(time) * share);
  recording_.wait({now, thread.id, -1}, thread.stack.view(), times);
}

/// The call is recorded here, while its stack still matches the mappings.
void SystemCallTracer::finish_exec(pid_t tid, Nanoseconds now) {
  unsigned long caller = tid;
  ptrace_request(PTRACE_GETEVENTMSG, tid, reinterpret_cast<std::uintptr_t>(&caller));
  const Moment at{now, {tid, tid}, -1};
  auto before = threads_.extract(static_cast<pid_t>(caller));
  if (before && before.mapped().call && before.mapped().call->name != nullptr) {
    record_call(before.mapped(), now, {now - before.mapped().account.entered, 0}, false);
  } else if (!program_began_) {
    recording_.system_call(at, {std::nullopt, {}, {}, false, "[start-up]"}, format::RunPhase::before_main,
                           "execve", 0, false);
  }
  program_began_ = true;

  const TaskStat stat = read_task_stat(at.task).value_or(TaskStat{});
  Thread& thread = threads_[tid] = Thread{at.task, stat.first_stack_top + kStackTopMargin, Call{}, {}, {}};
  thread.account.switches = read_status_number(tid, "voluntary_ctxt_switches") - 1;
  recording_.executed(at);
  recording_.named(at, stat.name);
  stale_maps_.insert(tid);
}

/// A thread that is ended in the middle of a call, as an idle worker is, has waited until now.
void SystemCallTracer::end_thread(const Thread& thread, Nanoseconds now) {
  core_.thread_ended(thread.id.tid);
  const std::string* name = thread.call ? thread.call->name : nullptr;
  if (name != nullptr && *name != "exit" && *name != "exit_group")
    record_wait(thread, now, now - thread.account.entered);
  recording_.ended({now, thread.id, -1});
}

}  // namespace cppbench::agent
