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

void place_threads(const std::vector<recording::trace::Thread>& threads, Layout& layout) {
  std::map<std::int32_t, std::uint32_t> task_of;
  layout.threads.resize(threads.size());
  for (std::uint32_t index = 0; index < threads.size(); ++index) {
    const auto [entry, is_new] = task_of.try_emplace(threads[index].pid, layout.tasks.size() + 1);
    if (is_new) layout.tasks.emplace_back();
    std::vector<std::uint32_t>& task = layout.tasks[entry->second - 1];
    task.push_back(index);
    layout.threads[index] = {threads[index], entry->second, static_cast<std::uint32_t>(task.size()),
                             layout.threads[index].end_ns};
  }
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
      layout.cpus = std::max(layout.cpus, event.cpu + 1);
      layout.threads[event.thread].end_ns = event.time_ns;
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
  // Paraver has no trace without a thread.
  place_threads(reader.threads().empty() ? std::vector<recording::trace::Thread>(1) : reader.threads(),
                layout);
  return layout;
}

std::string header_line(const Layout& layout) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%d/%m/%Y at %H:%M", localtime_r(&now, &local));
  std::vector<std::string> tasks;
  tasks.reserve(layout.tasks.size());
  for (const auto& task : layout.tasks) tasks.push_back(fmt::format("{}:1", task.size()));
  return fmt::format("#Paraver ({}):{}_ns:1({}):1:{}({})\n", date.data(), layout.duration_ns, layout.cpus,
                     tasks.size(), join(tasks, ","));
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
  std::string text = fmt::format("LEVEL CPU SIZE {}\n", layout.cpus);
  for (int cpu = 0; cpu < layout.cpus; ++cpu) text += fmt::format("CPU {}\n", cpu);
  text += fmt::format("\nLEVEL NODE SIZE 1\nmachine\n\nLEVEL TASK SIZE {}\n", layout.tasks.size());
  for (const auto& task : layout.tasks)
    text += fmt::format("process {}\n", layout.threads[task.front()].thread.pid);
  text += fmt::format("\nLEVEL THREAD SIZE {}\n", layout.threads.size());
  for (const auto& task : layout.tasks) {
    for (const std::uint32_t index : task) {
      const recording::trace::Thread& thread = layout.threads[index].thread;
      text += fmt::format("{} ({})\n", thread.name.empty() ? "thread" : printable(thread.name), thread.tid);
    }
  }
  return text;
}

}  // namespace cppbench::report::paraver
