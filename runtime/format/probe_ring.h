#pragma once

#include <stdint.h>

#include "format/registers.h"

/// The ring in the control file, through which any thread of any process tells the agent what happens. A
/// writer claims space by advancing Control::ring_head, fills it, and stores the entry's kind last. The
/// agent zeroes what it has read, and advances Control::ring_tail.
namespace cppbench::format {

enum class EntryKind : uint8_t {
  unfinished,
  padding,         // up to the ring's end, so that no entry wraps
  stagger_begins,  // the thread spins for the sampler's sake
  stagger_ends,
  main_begins,
  main_ends,
  region_begins,
  region_ends,
  thread_pauses,  // the thread is outside the region, even while others keep that open
  thread_resumes,
  code_loaded,    // CodeEntry, then the name and the domain, each ending with a zero byte
  code_unloaded,  // CodeEntry
  thread_begins,  // ThreadEntry; for a process's first thread, after fork and after exec
  thread_ends,    // ThreadEntry; the first thread's comes at the end of main
  sample,         // SampleEntry, then the stack from its pointer upwards
  maps_text,      // a piece of /proc/self/maps; an empty piece ends it
};

struct alignas(8) EntryHeader {
  uint32_t payload_size;
  uint32_t kind;
  uint64_t time_ns;
  int32_t pid;  // 0 in the entries about main and regions
  int32_t tid;
  uint64_t unused;
};

/// A header always fits before the ring's end, because entries are multiples of its size.
constexpr uint32_t entry_size(uint32_t payload_size) {
  constexpr uint32_t kUnit = sizeof(EntryHeader);
  return kUnit + (payload_size + kUnit - 1) / kUnit * kUnit;
}

struct alignas(8) CodeEntry {
  uint64_t start;
  uint64_t size;
  uint64_t guest_address;
};

struct alignas(8) ThreadEntry {
  uint64_t ticked_ns;  // CPU time since the thread began, counted in the kernel's ticks
  uint64_t exact_ns;   // the same from the scheduler
  uint64_t stack_top;  // 0 if it is not known
  char name[16];
};

struct alignas(8) SampleEntry {
  ThreadEntry thread;
  Registers registers;
};

/// The most that the probe or the agent copies of one stack.
inline constexpr uint32_t kDeepestStack = 1U << 20;

}  // namespace cppbench::format
