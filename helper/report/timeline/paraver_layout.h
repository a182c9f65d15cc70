#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <vector>

#include "recording/trace/event_source.h"
#include "report/timeline/kept_trace.h"

namespace cppbench::report::paraver {

/// Event types. The first two are Extrae's, so that Paraver's own views of them work.
inline constexpr std::uint32_t kFunctionType = 60000019;
inline constexpr std::uint32_t kSampleType = 30000000;
inline constexpr std::uint32_t kZoneType = 90000001;
inline constexpr std::uint32_t kMarkType = 90000002;
inline constexpr std::uint32_t kFrameType = 90000003;
inline constexpr std::uint32_t kMacroType = 90000004;
inline constexpr std::uint32_t kFirstCounterType = 91000000;  // plus the index of its name

/// Values of kMacroType.
inline constexpr std::uint32_t kStopValue = 1;  // plus a region's id
inline constexpr std::uint32_t kResetValue = 3;

/// States: those of recording::ThreadState, and one for a trace without context switches.
inline constexpr std::array<std::uint32_t, 3> kStates = {1, 7, 9};
inline constexpr std::uint32_t kAliveState = 15;

struct ThreadPlace {
  recording::trace::Thread thread;
  std::uint32_t task = 0;    // from 1
  std::uint32_t number = 0;  // in its task, from 1
  std::uint64_t end_ns = 0;
  int highest_cpu = 0;
};

/// A process, or a rank with all its processes.
struct Task {
  std::string name;
  std::uint32_t node = 0;
  std::vector<std::uint32_t> threads;
};

/// A host. Paraver numbers the CPUs of all nodes in one row.
struct Node {
  std::string name;
  int cpus = 1;
  int cpus_before = 0;
};

/// What Paraver wants to be told before the records, from a first pass over the trace.
struct Layout {
  std::uint64_t duration_ns = 0;
  std::vector<Node> nodes;
  std::vector<ThreadPlace> threads;  // by the reader's index
  std::vector<Task> tasks;
  std::set<std::uint32_t> counters;      // their names
  std::deque<std::uint64_t> state_ends;  // of each span of a state, in the order of their beginnings
};

Layout survey(const recording::trace::Trace& trace);

std::string header_line(const Layout& layout);
std::string pcf_text(const KeptTrace& kept, const Layout& layout);
std::string row_text(const Layout& layout);

}  // namespace cppbench::report::paraver
