#include "agent/perf/streams.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "agent/perf/records.h"

namespace cppbench::agent {
namespace {

// Each sample takes 64 KiB of a ring, however little of that the kernel fills.
constexpr std::size_t kLargestSampleRing = std::size_t{16} << 20;
constexpr std::size_t kLargestSwitchRing = std::size_t{4} << 20;
constexpr std::size_t kSmallestRing = std::size_t{256} << 10;
constexpr std::size_t kAllRingsLimit = std::size_t{256} << 20;
constexpr std::size_t kAllRanksRingsLimit = std::size_t{1} << 30;
constexpr std::uint64_t kAdjustedSampleRate = 2000;

bool may_sample_kernel() {
  perf_event_attr attributes = user_mode_attributes(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
  attributes.disabled = 1;
  if (!open_perf_event(attributes, 0, -1)) throw PerfRefused(explain_perf_refusal(errno));
  attributes.exclude_kernel = 0;
  return static_cast<bool>(open_perf_event(attributes, 0, -1));
}

perf_event_attr attributes_for(const PerfPlan& plan, bool sees_kernel) {
  perf_event_attr attributes = plan.event ? user_mode_attributes(plan.event->type, plan.event->config)
                                          : user_mode_attributes(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
  use_ring_format(attributes);
  attributes.task = attributes.comm = attributes.comm_exec = 1;
  // Where the kernel's time draws no samples, context switches tell how much of it there was.
  attributes.context_switch = !plan.event || (plan.event->is_time() && !sees_kernel);
  if (!plan.event) return attributes;

  attributes.mmap = attributes.mmap2 = 1;
  attributes.exclude_kernel = !sees_kernel;
  ask_for_user_stacks(attributes);
  attributes.sample_period = plan.period;
  if (plan.period == 0) {
    attributes.freq = 1;
    attributes.sample_freq = std::min<std::uint64_t>(kAdjustedSampleRate, kSecond / shortest_perf_period());
    attributes.sample_type |= PERF_SAMPLE_PERIOD;
  }
  if (plan.kernel_frames && sees_kernel) {
    attributes.sample_type |= PERF_SAMPLE_CALLCHAIN;
    attributes.exclude_callchain_user = 1;
  }
  return attributes;
}

perf_event_attr wait_stack_attributes() {
  perf_event_attr attributes = user_mode_attributes(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
  use_ring_format(attributes);
  ask_for_user_stacks(attributes);
  attributes.exclude_kernel = 0;
  attributes.sample_period = 1;
  attributes.context_switch = 1;
  return attributes;
}

[[noreturn]] void fail_to_open(const PerfPlan& plan, const PerfTarget& target, int error) {
  const bool forbidden = error == EACCES || error == EPERM;
  if (forbidden && target.whole_system) {
    throw Failure(
        "recording the whole system is not permitted. Run as root, with CAP_PERFMON, or after `sudo sysctl "
        "kernel.perf_event_paranoid=0`.");
  }
  if (forbidden && !target.threads.empty()) {
    throw Failure(
        "permission to sample that process was denied: it belongs to another user, or is not dumpable. Run "
        "as "
        "that user or as root, or with CAP_PERFMON. On Android, use --app for an app.");
  }
  if (error == ESRCH) throw Failure("the process ended before it could be sampled");
  if (error == EMFILE)
    throw Failure("there are too many threads for the limit on open files. Raise `ulimit -Hn`.");
  if (plan.event && plan.event->is_hardware()) {
    throw Failure("the event '" + plan.event->name +
                  "' is unavailable: this machine has no hardware counter " + "that can sample it (" +
                  std::strerror(error) +
                  "), as is usual in a virtual machine. Sample CPU time, or page-faults.");
  }
  throw PerfRefused(explain_perf_refusal(error));
}

/// The kernel refuses the counters of another kind of core, so each kind is tried.
Descriptor open_on_cpu(const perf_event_attr& attributes, pid_t thread, int cpu) {
  for (const perf_event_attr& on_one_kind : for_each_kind_of_core(attributes)) {
    if (Descriptor event = open_perf_event(on_one_kind, thread, cpu)) return event;
  }
  return {};
}

/// False if the rings do not fit into the memory that we may lock.
bool add_ring_for_each_cpu(std::vector<PerfRing>& rings, std::size_t size) {
  for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); ++cpu) {
    PerfRing ring(cpu, size);
    const int error = errno;
    if (ring.is_open()) {
      rings.push_back(std::move(ring));
    } else if (ring.descriptor() >= 0) {
      return false;
    } else if (error != ENODEV) {  // the CPU is offline
      throw PerfRefused(explain_perf_refusal(error));
    }
  }
  return true;
}

/// Each rank has a ring on every CPU, so on a large host they would take gigabytes.
std::size_t largest_ring_for(const PerfPlan& plan, const PerfTarget& target) {
  std::size_t size = plan.event ? kLargestSampleRing : kLargestSwitchRing;
  if (target.ranks_on_host <= 1) return size;
  const auto rings = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_CONF) * target.ranks_on_host);
  while (size > kAllRanksRingsLimit / rings) size /= 2;
  if (size < (plan.event ? 4 : 1) * kSmallestRing) {
    throw PerfRefused("perf's buffers for " + std::to_string(target.ranks_on_host) +
                      " ranks on one host would take too much memory");
  }
  return size;
}

}  // namespace

std::uint64_t shortest_perf_period() {
  const std::uint64_t rate = leading_number(read_text("/proc/sys/kernel/perf_event_max_sample_rate"));
  return 2 * kSecond / (rate != 0 ? rate : 100'000);
}

PerfStreams::PerfStreams(const PerfPlan& plan, const PerfTarget& target)
    : sees_kernel_(may_sample_kernel()), attributes_(attributes_for(plan, sees_kernel_)) {
  if (plan.event && !sees_kernel_ && !plan.event->is_hardware() &&
      (plan.event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
       plan.event->config == PERF_COUNT_SW_CPU_MIGRATIONS)) {
    throw Failure("the event '" + plan.event->name +
                  "' happens in the kernel, which this user may not sample. " +
                  "Run as root, or after `sudo sysctl kernel.perf_event_paranoid=1`.");
  }
  open_rings(largest_ring_for(plan, target), plan.wait_stacks && sees_kernel_);
  // A counter's interrupt comes some instructions late, unless the processor notes the address itself. Only
  // trying tells how well it can do that.
  constexpr int kHighestPrecision = 3;
  attributes_.precise_ip = plan.event && plan.event->is_hardware() ? kHighestPrecision : 0;
  while (const int error = connect(attributes_, target, rings_, events_)) {
    if (attributes_.precise_ip == 0) fail_to_open(plan, target, error);
    --attributes_.precise_ip;
    events_.clear();
  }
  if (!wait_rings_.empty() && connect(wait_stack_attributes(), target, wait_rings_, wait_events_) != 0)
    stop_wait_stacks();
  anchor_ = open_anchor(attributes_);
}

void PerfStreams::stop_wait_stacks() {
  wait_events_.clear();
  wait_rings_.clear();
}

void PerfStreams::open_rings(std::size_t largest_size, bool with_waits) {
  const auto cpus = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_CONF));
  for (std::size_t size = largest_size; size >= kSmallestRing; size /= 2) {
    if (size > kSmallestRing && size > kAllRingsLimit / cpus) continue;
    // Samples come first when memory is short.
    const bool waits_fit = with_waits && size > 4 * kSmallestRing;
    if (add_ring_for_each_cpu(rings_, size) && (!waits_fit || add_ring_for_each_cpu(wait_rings_, size / 2)))
      return;
    rings_.clear();
    wait_rings_.clear();
  }
  throw PerfRefused(
      "perf's buffers exceed the limit on locked memory; raise `ulimit -l` or kernel.perf_event_mlock_kb");
}

int PerfStreams::connect(perf_event_attr attributes, const PerfTarget& target,
                         const std::vector<PerfRing>& rings, std::vector<Descriptor>& events) {
  std::vector<pid_t> threads = target.threads;
  const bool for_our_programs = threads.empty() && !target.whole_system;
  attributes.disabled = 1;  // until it has a ring
  attributes.inherit = !target.whole_system && target.with_descendants;
  attributes.exclude_idle = target.whole_system && attributes.type == PERF_TYPE_SOFTWARE;
  if (for_our_programs) pass_to_programs(attributes);
  if (threads.empty()) threads.push_back(for_our_programs ? 0 : -1);

  for (const pid_t thread : threads) {
    for (const PerfRing& ring : rings) {
      Descriptor event = open_on_cpu(attributes, thread, ring.cpu());
      if (!event && errno == ESRCH) break;
      if (!event || ioctl(event.get(), PERF_EVENT_IOC_SET_OUTPUT, ring.descriptor()) != 0) return errno;
      if (!for_our_programs) ioctl(event.get(), PERF_EVENT_IOC_ENABLE, 0);
      events.push_back(std::move(event));
    }
  }
  return events.empty() ? ESRCH : 0;
}

}  // namespace cppbench::agent
