#include "report/timeline/paraver_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "analysis/timeline/tracks.h"
#include "recording/trace/reader.h"
#include "support/text.h"

namespace cppbench::report::paraver {
namespace {

using recording::trace::Event;
using recording::trace::EventKind;

struct OpenState {
  analysis::timeline::StateClock clock;
  std::size_t span = 0;
};

void note_state(const Event& event, OpenState& open, Layout& layout) {
  const auto [ended, began] = open.clock.change(event);
  if (ended) layout.state_ends[open.span] = event.time_ns;
  if (!began) return;
  open.span = layout.state_ends.size();
  layout.state_ends.push_back(0);
}

void add_ranks(const std::vector<recording::trace::Rank>& ranks, Layout& layout) {
  std::map<std::string, std::uint32_t> node_of;
  for (const recording::trace::Rank& rank : ranks) {
    const auto [node, is_new] = node_of.try_emplace(rank.host, layout.nodes.size());
    if (is_new) layout.nodes.push_back({rank.host.empty() ? "unknown" : printable(rank.host)});
    layout.tasks.push_back({fmt::format("rank {}", layout.tasks.size()), node->second});
  }
  if (ranks.empty()) layout.nodes.push_back({"machine"});
}

void place_thread(std::uint32_t index, std::uint32_t task_index, Layout& layout) {
  Task& task = layout.tasks[task_index];
  task.threads.push_back(index);
  ThreadPlace& place = layout.threads[index];
  place.task = task_index + 1;
  place.number = static_cast<std::uint32_t>(task.threads.size());
  layout.nodes[task.node].cpus = std::max(layout.nodes[task.node].cpus, place.highest_cpu + 1);
}

void place_threads(const std::vector<recording::trace::Thread>& threads, Layout& layout) {
  std::map<std::int32_t, std::uint32_t> task_of;
  layout.threads.resize(threads.size());
  for (std::uint32_t index = 0; index < threads.size(); ++index) {
    const recording::trace::Thread& thread = layout.threads[index].thread = threads[index];
    const auto [task, is_new] = task_of.try_emplace(thread.pid, thread.rank.value_or(layout.tasks.size()));
    if (is_new && !thread.rank) layout.tasks.push_back({fmt::format("process {}", thread.pid)});
    place_thread(index, task->second, layout);
  }
  // Paraver has no trace without a task, and no task without a thread.
  if (layout.tasks.empty()) layout.tasks.push_back({"process 0"});
  for (std::uint32_t task = 0; task < layout.tasks.size(); ++task) {
    if (!layout.tasks[task].threads.empty()) continue;
    layout.threads.emplace_back();
    place_thread(static_cast<std::uint32_t>(layout.threads.size() - 1), task, layout);
  }
  for (std::size_t node = 1; node < layout.nodes.size(); ++node)
    layout.nodes[node].cpus_before = layout.nodes[node - 1].cpus_before + layout.nodes[node - 1].cpus;
}

/// Value 0 ends whatever was open, so names count from 1.
std::string event_type(const std::vector<std::pair<std::uint32_t, const char*>>& types,
                       const std::vector<std::string>& values) {
  std::string text = "EVENT_TYPE\n";
  for (const auto& [type, label] : types) text += fmt::format("0    {}    {}\n", type, label);
  text += "VALUES\n0    End\n";
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::string label = printable(trim(values[index]));
    text += fmt::format("{}    {}\n", index + 1, label.empty() ? "(empty)" : label);
  }
  return text + "\n\n";
}

}  // namespace

Layout survey(const recording::trace::Trace& trace) {
  Layout layout;
  recording::trace::Reader reader(trace);
  std::vector<OpenState> states;
  for (auto events = reader.next(); !events.empty(); events = reader.next()) {
    layout.threads.resize(reader.threads().size());
    states.resize(reader.threads().size());
    for (const Event& event : events) {
      ThreadPlace& place = layout.threads[event.thread];
      place.highest_cpu = std::max<int>(place.highest_cpu, event.cpu);
      place.end_ns = event.time_ns;
      if (event.kind == EventKind::state || event.kind == EventKind::thread_ended) {
        note_state(event, states[event.thread], layout);
      } else if (event.kind == EventKind::counter || event.kind == EventKind::monotonic_counter) {
        layout.counters.insert(event.id);
      }
    }
    layout.duration_ns = events.back().time_ns;
  }
  for (OpenState& open : states) {
    if (open.clock.stop(layout.duration_ns)) layout.state_ends[open.span] = layout.duration_ns;
  }
  add_ranks(trace.ranks, layout);
  place_threads(reader.threads(), layout);
  return layout;
}

std::string header_line(const Layout& layout) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%d/%m/%Y at %H:%M", localtime_r(&now, &local));
  std::vector<std::string> tasks;
  tasks.reserve(layout.tasks.size());
  for (const Task& task : layout.tasks)
    tasks.push_back(fmt::format("{}:{}", task.threads.size(), task.node + 1));
  std::vector<std::string> cpus;
  cpus.reserve(layout.nodes.size());
  for (const Node& node : layout.nodes) cpus.push_back(std::to_string(node.cpus));
  return fmt::format("#Paraver ({}):{}_ns:{}({}):1:{}({})\n", date.data(), layout.duration_ns, cpus.size(),
                     join(cpus, ","), tasks.size(), join(tasks, ","));
}

std::string pcf_text(const KeptTrace& kept, const Layout& layout) {
  std::string text = fmt::format(
      "DEFAULT_OPTIONS\n\nLEVEL               THREAD\nUNITS               NANOSEC\n\n\n"
      "DEFAULT_SEMANTIC\n\nTHREAD_FUNC          State As Is\n\n\n"
      "STATES\n0    Idle\n{0}    Running\n{1}    Runnable\n{2}    Blocked\n{3}    Alive\n\n\n"
      "STATES_COLOR\n0    {{117,195,255}}\n{0}    {{0,0,255}}\n{1}    {{255,255,0}}\n{2}    {{235,0,0}}\n"
      "{3}    {{128,128,128}}\n\n\n",
      kStates[0], kStates[1], kStates[2], kAliveState);
  text += event_type({{kFunctionType, "User function"}, {kSampleType, "Sampled function"}},
                     kept.labels.functions);
  text += event_type({{kZoneType, "Zone"}, {kMarkType, "Mark"}, {kFrameType, "Frame"}}, kept.trace.names);
  text += event_type({{kMacroType, "CppBench"}}, {"CPPBENCH_STOP", "CPPBENCH_START", "CPPBENCH_RESET"});
  for (const std::uint32_t name : layout.counters) {
    text += fmt::format("EVENT_TYPE\n0    {}    Counter {}\n\n\n", kFirstCounterType + name,
                        printable(kept.trace.names[name]));
  }
  return text;
}

std::string row_text(const Layout& layout) {
  const Node& last = layout.nodes.back();
  std::string text = fmt::format("LEVEL CPU SIZE {}\n", last.cpus_before + last.cpus);
  for (const Node& node : layout.nodes) {
    for (int cpu = 0; cpu < node.cpus; ++cpu)
      text += fmt::format("CPU {}{}\n", cpu, layout.nodes.size() > 1 ? " of " + node.name : "");
  }
  text += fmt::format("\nLEVEL NODE SIZE {}\n", layout.nodes.size());
  for (const Node& node : layout.nodes) text += node.name + '\n';
  text += fmt::format("\nLEVEL TASK SIZE {}\n", layout.tasks.size());
  for (const Task& task : layout.tasks) text += task.name + '\n';
  text += fmt::format("\nLEVEL THREAD SIZE {}\n", layout.threads.size());
  for (const Task& task : layout.tasks) {
    for (const std::uint32_t index : task.threads) {
      const recording::trace::Thread& thread = layout.threads[index].thread;
      if (thread.rank) text += task.name + ": ";
      text += fmt::format("{} ({})\n", thread.name.empty() ? "thread" : printable(thread.name), thread.tid);
    }
  }
  return text;
}

}  // namespace cppbench::report::paraver
