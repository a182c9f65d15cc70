#include "import/xperf/xperf_dump.h"

#include <algorithm>

#include "import/xperf/rows.h"
#include "import/xperf/survey.h"
#include "support/error.h"

namespace cppbench::import {
namespace {

// "image!function". Without symbols the function is an address, and all such code is one entry for its image.
recording::NamedFrame named_frame(std::string_view text) {
  const std::size_t bang = text.find('!');
  if (bang == std::string_view::npos) return {.function = text};
  std::string_view module = text.substr(0, bang);
  if (module.size() >= 2 && module.starts_with('"') && module.ends_with('"'))
    module = module.substr(1, module.size() - 2);
  const std::string_view function = text.substr(bang + 1);
  return {module, function.starts_with("0x") || function == "?" ? std::string_view() : function};
}

// A stack follows its event, with the same time and thread, though other rows may come between. It can come
// in parts, the kernel's first, each numbered from 1.
class XperfReplay {
 public:
  XperfReplay(const XperfSurvey& survey, recording::EventSink& sink) : survey_(survey), sink_(sink) {}

  void read(const XperfRows& row) {
    if (row.kind() == "SampledProfile") return read_sample(row);
    if (row.kind() == "Stack") return read_frame(row);
    if (row.kind() == "CSwitch") return read_switch(row);
    if (row.process("ProcessName(PID)").pid == survey_.pid)
      sink_.thread_named(moment(row, "ThreadID"), row.text("ThreadName"));
  }

  void finish() {
    for (auto& [tid, thread] : threads_) flush(thread);
  }

 private:
  struct Thread {
    std::optional<std::uint64_t> blocked_since;
    recording::Moment at;  // of the event that waits for its stack
    std::uint64_t samples = 0;
    std::uint64_t waited_ns = 0;
    std::string sampled_function;
    std::vector<std::string> frames;
  };

  recording::Moment moment(const XperfRows& row, std::string_view thread_column) const {
    return {row.time_ns(), survey_.pid, row.id(thread_column), row.has("CPU") ? row.id("CPU") : -1};
  }

  Thread& begin_event(const recording::Moment& at) {
    Thread& thread = threads_[at.tid];
    flush(thread);
    thread.at = at;
    return thread;
  }

  void read_sample(const XperfRows& row) {
    if (row.process("ProcessName(PID)").pid != survey_.pid) return;
    Thread& thread = begin_event(moment(row, "ThreadID"));
    thread.samples = row.has("Count") ? row.number("Count", kLargestXperfCount) : 1;
    thread.sampled_function = row.text("Image!Function");
  }

  void read_frame(const XperfRows& row) {
    constexpr std::size_t kDeepestStack = 4096;
    const auto thread = threads_.find(row.id("ThreadID"));
    if (thread == threads_.end() || thread->second.at.time_ns != row.time_ns()) return;
    if (thread->second.frames.size() == kDeepestStack)
      fail("it has a stack of more than {} frames", kDeepestStack);
    thread->second.frames.emplace_back(row.text("Image!Function"));
  }

  // The stack of a switch is that of the thread that resumes, so it says where that thread had waited.
  void read_switch(const XperfRows& row) {
    using recording::ThreadState;
    if (row.process("OldProcessName(PID)").pid == survey_.pid) {
      const recording::Moment at = moment(row, "OldTID");
      const std::string_view state = row.has("OldState") ? row.text("OldState") : "Waiting";
      threads_[at.tid].blocked_since = state == "Waiting" ? std::optional(at.time_ns) : std::nullopt;
      if (state == "Terminated") {
        sink_.thread_ended(at);
      } else {
        sink_.thread_switched(at, state == "Waiting" ? ThreadState::blocked : ThreadState::runnable);
      }
    }
    if (row.process("NewProcessName(PID)").pid == survey_.pid) {
      Thread& thread = begin_event(moment(row, "NewTID"));
      const std::uint64_t now = thread.at.time_ns;
      thread.waited_ns = now - std::min(now, std::exchange(thread.blocked_since, {}).value_or(now));
      sink_.thread_switched(thread.at, ThreadState::running);
    }
  }

  void flush(Thread& thread) {
    std::vector<recording::NamedFrame> frames;
    const bool lacks_leaf = thread.frames.empty() || thread.frames.front() != thread.sampled_function;
    if (thread.samples > 0 && lacks_leaf) frames.push_back(named_frame(thread.sampled_function));
    for (const std::string& frame : thread.frames) frames.push_back(named_frame(frame));

    for (; thread.samples > 0; --thread.samples)
      sink_.sample({.at = thread.at, .stack = {.named = frames}, .weight = survey_.interval_ns});
    if (thread.waited_ns > 0 && !frames.empty())
      sink_.wait({.at = thread.at, .stack = {.named = frames}, .duration_ns = thread.waited_ns});
    thread.waited_ns = 0;
    thread.frames.clear();
  }

  const XperfSurvey& survey_;
  recording::EventSink& sink_;
  std::map<std::int32_t, Thread> threads_;
};

}  // namespace

void read_xperf_dump(std::istream& input, recording::EventSink& sink, const std::string& process) {
  const XperfSurvey survey = survey_xperf_dump(input, process);
  sink.facts({.sampler = "xperf",
              .events = {{"cpu-time", true}},
              .has_waits = survey.has_switch_stacks,
              .monotonic_clock = false,
              .notes = survey.notes});
  XperfReplay replay(survey, sink);
  for (XperfRows rows(input); rows.next();) replay.read(rows);
  replay.finish();
  sink.lost(survey.lost_events);
}

}  // namespace cppbench::import
