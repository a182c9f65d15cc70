// The records of a Paraver trace.

#include <fmt/format.h>

#include <cmath>

#include "analysis/timeline/tracks.h"
#include "recording/trace/reader.h"
#include "report/timeline/block_writer.h"
#include "report/timeline/formats.h"
#include "report/timeline/paraver_layout.h"
#include "support/error.h"

namespace cppbench::report {
namespace paraver {
namespace {

class RecordWriter {
 public:
  RecordWriter(const KeptTrace& kept, const Layout& layout, OutputFile& file)
      : kept_(kept), layout_(layout), output_(file), threads_(layout.threads.size()) {}

  void write() {
    output_.write(header_line(layout_));
    recording::trace::Reader reader(kept_.trace);
    has_states_ = reader.has_states();
    for (auto events = reader.next(); !events.empty(); events = reader.next()) {
      for (const Event& event : events) write(event);
    }
    output_.flush();
  }

 private:
  using Event = recording::trace::Event;
  using EventKind = recording::trace::EventKind;

  struct ThreadText {
    std::array<char, 32> place{};  // ":cpu:1:task:thread:"
    std::size_t size = 0;
    std::int16_t cpu = -1;
    analysis::timeline::StateClock state;
  };

  char* open_record(char kind, const Event& event) {
    ThreadText& thread = threads_[event.thread];
    char* out = output_.reserve();
    *out++ = kind;
    std::memcpy(out, thread.place.data(), thread.place.size());
    return BlockWriter::put_number(out + thread.size, event.time_ns);
  }

  void close_record(char* out, std::uint64_t first, std::int64_t second) {
    out = BlockWriter::put_number(BlockWriter::put(out, ":"), first);
    out = BlockWriter::put_number(BlockWriter::put(out, ":"), second);
    output_.keep(BlockWriter::put(out, "\n"));
  }

  void write_event(const Event& event, std::uint32_t type, std::int64_t value) {
    close_record(open_record('2', event), type, value);
  }

  void locate(const Event& event, ThreadText& thread) {
    const ThreadPlace& place = layout_.threads[event.thread];
    const bool is_first = thread.size == 0;
    thread.cpu = event.cpu;
    const Node& node = layout_.nodes[layout_.tasks[place.task - 1].node];
    const int cpu = event.cpu < 0 ? 0 : node.cpus_before + event.cpu + 1;
    thread.size = fmt::format_to_n(thread.place.data(), thread.place.size(), ":{}:1:{}:{}:", cpu, place.task,
                                   place.number)
                      .size;
    if (is_first && !has_states_) close_record(open_record('1', event), place.end_ns, kAliveState);
  }

  void write(const Event& event) {
    ThreadText& thread = threads_[event.thread];
    if (thread.size == 0 || thread.cpu != event.cpu) locate(event, thread);
    switch (event.kind) {
      case EventKind::enter:
        return write_event(event, kFunctionType, kept_.labels.function_of[event.id] + 1);
      case EventKind::leave:
      case EventKind::call_cut:
        return write_event(event, kFunctionType, 0);
      case EventKind::zone_begin:
        return write_event(event, kZoneType, event.id + 1);
      case EventKind::zone_end:
      case EventKind::zone_cut:
        return write_event(event, kZoneType, 0);
      case EventKind::mark:
        return write_event(event, kMarkType, event.id + 1);
      case EventKind::frame:
        return write_event(event, kFrameType, event.id + 1);
      case EventKind::region:
        return write_event(event, kMacroType, kStopValue + event.id);
      case EventKind::reset:
        return write_event(event, kMacroType, kResetValue);
      case EventKind::counter:
      case EventKind::monotonic_counter:
        return write_counter(event);
      case EventKind::state:
      case EventKind::thread_ended:
        return write_state(event, thread.state);
      case EventKind::sample:
        if (event.id < kept_.labels.functions.size()) write_event(event, kSampleType, event.id + 1);
        return;
      default:
        return;
    }
  }

  /// Paraver's values are 64-bit integers.
  void write_counter(const Event& event) {
    if (std::abs(event.value) < 0x1p63)
      write_event(event, kFirstCounterType + event.id, std::llround(event.value));
  }

  void write_state(const Event& event, analysis::timeline::StateClock& clock) {
    if (!clock.change(event).began) return;
    close_record(open_record('1', event), layout_.state_ends[next_state_++], kStates[event.id]);
  }

  const KeptTrace& kept_;
  const Layout& layout_;
  BlockWriter output_;
  std::vector<ThreadText> threads_;
  bool has_states_ = false;
  std::size_t next_state_ = 0;
};

}  // namespace
}  // namespace paraver

void write_paraver(const KeptTrace& kept, const fs::path& prv) {
  if (prv.extension() != ".prv") {
    fail("Paraver needs three files with one name, so {} must end in .prv", prv.string());
  }
  const paraver::Layout layout = paraver::survey(kept.trace);
  OutputFile records(prv);
  paraver::RecordWriter(kept, layout, records).write();
  write_file(fs::path(prv).replace_extension(".pcf"), paraver::pcf_text(kept, layout));
  write_file(fs::path(prv).replace_extension(".row"), paraver::row_text(layout));
  records.commit();
}

}  // namespace cppbench::report
