#pragma once

#include <stdint.h>

#include "format/passes.h"

/// The file "control" in a recording folder. The agent and every probe of a run map it shared. The agent may
/// be a 64-bit program and the probe a 32-bit one, so every field has one size and place on all targets.
namespace cppbench::format {

/// The only variable that the agent adds to a program's environment. Its value is the control file's path.
inline constexpr char kControlVariable[] = "CPPBENCH_PROBE";
inline constexpr char kControlFile[] = "control";
inline constexpr uint32_t kControlMagic = 0x43424302;  // the low byte is the version

/// The clock of the probe's own sampler.
enum class TimerClock : uint8_t { off, user_and_system, user };

/// The agent opens and closes a server's one region. The probe says if the program has tried to as well.
enum class Server : uint32_t { no, yes, with_marks };

/// In RunState::peak_kib while the probe asks the kernel for it.
inline constexpr uint32_t kAskingForPeak = UINT32_MAX;

/// What the probe tells the agent about one run. The agent zeroes it before each.
struct alignas(8) RunState {
  int32_t owner;         // the process that is timed: the first to attach
  int32_t open_regions;  // CPPBENCH_START calls without their CPPBENCH_STOP
  uint32_t narrowed;     // CPPBENCH_START was called
  uint32_t peak_kib;     // see peak_memory.h
  uint64_t main_began_ns;
  uint64_t main_ended_ns;
  uint64_t region_ns;       // the sum of the regions' ends minus the sum of their beginnings
  uint64_t open_case;       // the id of the case that is running, or 0; see cases.h
  uint64_t batch_began_ns;  // when the latest batch of a case began
};

struct alignas(8) Control {
  uint32_t magic;
  uint32_t file_size;
  /// From the start of the file: the recording folder, then NAME=value settings up to an empty one. Each
  /// ends with a zero byte.
  uint32_t text_offset;
  uint32_t ring_offset;        // see probe_ring.h
  uint32_t ring_size;          // a power of two, or 0 where the agent does not listen
  uint32_t stagger_period_ns;  // perf's period, or 0; see stagger.h
  Pass pass;
  TimerClock timer;
  uint8_t staggers_threads;
  uint8_t omits_peak;    // the program does not survive the system calls that find it
  uint32_t staggers;     // how many there have been, over all runs
  uint32_t case_orders;  // how many the next run has; with none, it measures the whole program
  Server server;
  RunState run;
  uint64_t ring_head;
  uint64_t ring_tail;
  uint64_t ring_lost;
};
static_assert(sizeof(Control) == 120);

/// Follows the probe's system call instruction, so that a tracer can leave those calls out.
#define CPPBENCH_OWN_CALL_MARK "cppbench"

}  // namespace cppbench::format
