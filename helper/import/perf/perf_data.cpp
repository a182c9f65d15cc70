#include "import/perf/perf_data.h"

#include <algorithm>

#include "import/perf/kernel.h"
#include "import/perf/translator.h"
#include "recording/platform.h"

namespace cppbench::import {
namespace {

// Sorts the kernel's records by time, and takes the tools' own records into the header.
//
// perf drains one buffer for each CPU in turn and marks the end of each round. Nothing in a round is older
// than the newest record of the round before the last, so only two rounds are held.
class PerfSession {
 public:
  PerfSession(PerfHeader& header, recording::EventSink& sink) : header_(header), sink_(sink) {}

  void receive(PerfRecord&& record) {
    if (record.type >= kRecordAttributes) return receive_tool_record(record);
    const std::size_t event = event_of(record, header_);
    const recording::Moment at = moment_of(record, header_.events[event].attributes);
    newest_ = std::max(newest_, at.time_ns);
    held_bytes_ += sizeof(Held) + record.body.size();
    held_.push_back({at, event, std::move(record)});
    if (held_bytes_ > kMostHeldBytes) {  // simpleperf marks no rounds, and writes nearly in order
      sort();
      release(held_.size() / 2);
    }
  }

  void finish() {
    if (header_.events.empty()) fail("it is truncated: it ends before its first event");
    release_until(newest_);
    translator().finish(newest_);
  }

 private:
  static constexpr std::size_t kMostHeldBytes = 128 << 20;

  struct Held {
    recording::Moment at;
    std::size_t event;
    PerfRecord record;
  };

  void receive_tool_record(const PerfRecord& record) {
    constexpr std::uint64_t kUpdateName = 2;
    ByteReader reader(record.body, "a record");
    switch (record.type) {
      case kRecordFinishedRound:
        return release_until(std::exchange(newest_of_last_round_, newest_));
      case kRecordAttributes: {
        const std::uint32_t size = ByteReader(reader).read<std::array<std::uint32_t, 2>>()[1];
        if (size < PERF_ATTR_SIZE_VER0) fail("it is damaged: an event has no valid size");
        const std::string_view attributes = reader.take(size);
        return header_.add_event(attributes, reader.take(reader.left()));
      }
      case kRecordFeature: {
        const std::uint64_t feature = reader.u64();
        return header_.add_feature(feature, reader.take(reader.left()));
      }
      case kRecordBuildId:
        return header_.add_build_id(record.misc, record.body);
      case kRecordEventUpdate:
        if (const auto [kind, id] = reader.read<std::array<std::uint64_t, 2>>(); kind == kUpdateName)
          header_.name_event(id, reader.c_string());
        return;
      case kRecordSimpleperfKallsyms:
        return add_kernel_symbols(reader.take(reader.u32()));
      case kRecordSimpleperfEventIds:
        for (std::uint64_t count = reader.u64(); count > 0; --count) {
          const auto [event, id] = reader.read<std::array<std::uint64_t, 2>>();
          if (event < header_.events.size()) header_.event_of_id[id] = event;
        }
        return;
      default:
        return;
    }
  }

  void add_kernel_symbols(std::string_view kallsyms) {
    const auto is_kernel = [](const recording::EmbeddedSymbols& file) {
      return file.path == recording::kKernelPath;
    };
    if (std::none_of(header_.symbols.begin(), header_.symbols.end(), is_kernel))
      header_.symbols.push_back(read_kallsyms(kallsyms));
  }

  void sort() {
    std::stable_sort(held_.begin(), held_.end(),
                     [](auto& a, auto& b) { return a.at.time_ns < b.at.time_ns; });
  }

  void release_until(std::uint64_t time_ns) {
    sort();
    release(std::partition_point(held_.begin(), held_.end(),
                                 [&](auto& held) { return held.at.time_ns <= time_ns; }) -
            held_.begin());
  }

  void release(std::size_t count) {
    for (const Held& held : std::span(held_).first(count)) {
      translator().translate(held.record, held.event, held.at);
      held_bytes_ -= sizeof(Held) + held.record.body.size();
    }
    held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(count));
  }

  // Made late, because a pipe's header arrives as records.
  PerfTranslator& translator() { return translator_ ? *translator_ : translator_.emplace(header_, sink_); }

  PerfHeader& header_;
  recording::EventSink& sink_;
  std::optional<PerfTranslator> translator_;
  std::vector<Held> held_;
  std::size_t held_bytes_ = 0;
  std::uint64_t newest_ = 0;
  std::uint64_t newest_of_last_round_ = 0;
};

}  // namespace

void read_perf_data(std::istream& input, recording::EventSink& sink) {
  InputStream stream(input);
  PerfHeader header;
  const PerfDataRange range = read_perf_header(stream, header);
  PerfSession session(header, sink);
  for_each_perf_record(stream, range, [&](PerfRecord&& record) { session.receive(std::move(record)); });
  session.finish();
}

}  // namespace cppbench::import
