#include "agent/perf/event.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "agent/procfs.h"

namespace cppbench::agent {
namespace {

struct NamedPerfEvent {
  const char* name;
  std::uint32_t type;
  std::uint64_t config;
};

constexpr std::uint64_t read_misses(std::uint64_t cache) {
  return cache | PERF_COUNT_HW_CACHE_OP_READ << 8 | PERF_COUNT_HW_CACHE_RESULT_MISS << 16;
}

constexpr NamedPerfEvent kPerfEvents[] = {
    {"cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK},
    {"task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK},
    {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
    {"context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES},
    {"cpu-migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS},
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"cpu-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND},
    {"stalled-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    {"L1-dcache-load-misses", PERF_TYPE_HW_CACHE, read_misses(PERF_COUNT_HW_CACHE_L1D)},
    {"L1-icache-load-misses", PERF_TYPE_HW_CACHE, read_misses(PERF_COUNT_HW_CACHE_L1I)},
    {"LLC-load-misses", PERF_TYPE_HW_CACHE, read_misses(PERF_COUNT_HW_CACHE_LL)},
    {"dTLB-load-misses", PERF_TYPE_HW_CACHE, read_misses(PERF_COUNT_HW_CACHE_DTLB)},
    {"iTLB-load-misses", PERF_TYPE_HW_CACHE, read_misses(PERF_COUNT_HW_CACHE_ITLB)},
};

bool is_raw_event(const std::string& name) {
  return name.size() > 1 && name.size() <= 17 && name[0] == 'r' &&
         name.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos;
}

}  // namespace

PerfEvent find_perf_event(const std::string& name) {
  if (is_raw_event(name)) return {name, PERF_TYPE_RAW, leading_number(name.substr(1), 16)};
  std::string known;
  for (const NamedPerfEvent& event : kPerfEvents) {
    if (name.empty() || name == event.name) return {event.name, event.type, event.config};
    known.append(event.name).append(", ");
  }
  throw Failure("there is no event called '" + name + "'. Choose one of " + known +
                "or a raw event such as r01c2.");
}

perf_event_attr user_mode_attributes(std::uint32_t type, std::uint64_t config) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = type;
  attributes.config = config;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  return attributes;
}

std::vector<perf_event_attr> for_each_kind_of_core(const perf_event_attr& attributes) {
  if (attributes.type != PERF_TYPE_HARDWARE && attributes.type != PERF_TYPE_HW_CACHE) return {attributes};
  std::vector<perf_event_attr> all;
  for (const std::string kind : {"cpu_core", "cpu_atom", "cpu_lowpower"}) {
    // The upper half of a generic event's number chooses the counters.
    const std::uint64_t type = leading_number(read_text("/sys/bus/event_source/devices/" + kind + "/type"));
    if (type != 0) all.emplace_back(attributes).config |= type << 32;
  }
  if (all.empty()) all.push_back(attributes);
  return all;
}

Descriptor open_perf_event(const perf_event_attr& attributes, pid_t pid, int cpu) {
  perf_event_attr copy = attributes;  // the kernel may write to it
  return Descriptor(
      static_cast<int>(syscall(SYS_perf_event_open, &copy, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC)));
}

void pass_to_programs(perf_event_attr& attributes) {
  attributes.disabled = 1;
  attributes.inherit = 1;
  attributes.enable_on_exec = 1;
}

Descriptor open_anchor(const perf_event_attr& passed_on) {
  perf_event_attr attributes = user_mode_attributes(passed_on.type, passed_on.config);
  attributes.disabled = 1;
  return open_perf_event(attributes, 0, -1);
}

std::string explain_perf_refusal(int error) {
  const std::string cause = std::string("perf_event_open was refused (") + std::strerror(error) + ")";
  if (error != EACCES && error != EPERM)
    return cause + ": this kernel, sandbox or emulator does not offer it";
  const std::string setting = read_text("/proc/sys/kernel/perf_event_paranoid");
  const std::uint64_t level = leading_number(setting);
  if (level <= 2) return cause + ", probably by a container's seccomp profile; `--cap-add PERFMON` allows it";
#ifdef __ANDROID__
  return cause + "; `adb shell setprop security.perf_harden 0` allows it";
#else
  return cause + " because kernel.perf_event_paranoid is " + std::to_string(level) +
         "; `sudo sysctl kernel.perf_event_paranoid=1` allows it" +
         (level > 3 ? ", and at this level CAP_PERFMON does not" : "");
#endif
}

}  // namespace cppbench::agent
