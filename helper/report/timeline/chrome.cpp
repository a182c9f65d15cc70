// The Trace Event Format, as chrome://tracing reads it.

#include <fmt/format.h>

#include "report/timeline/block_writer.h"
#include "report/timeline/formats.h"
#include "report/timeline/track_writer.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

class ChromeWriter final : public TrackWriter {
 public:
  explicit ChromeWriter(OutputFile& file) : output_(file) {}

  void start(const std::vector<std::string>& names) override {
    for (const std::string& name : names) names_.push_back(quote(name));
    output_.write(R"({"displayTimeUnit":"ns","traceEvents":[)");
  }

  void declare(const Track& track) override {
    // The format has only threads, so any other track gets an id that no thread can have.
    constexpr std::int64_t kAboveEveryThread = 1 << 24;
    const std::int64_t tid = track.kind == Track::Kind::calls ? track.tid : kAboveEveryThread + track.id;
    places_.push_back(fmt::format(R"("pid":{},"tid":{})", track.pid, tid));
    if (track.kind == Track::Kind::counter) places_.back() += R"(,"name":)" + quote(track.name);
  }

  void begin(const Slice& slice) override { write_slice(R"("B")", slice); }
  void instant(const Slice& slice) override { write_slice(R"("i","s":"t")", slice); }

  void end(std::uint32_t track, std::uint64_t time_ns) override {
    open_event(R"("E")", track, time_ns);
    output_.write("}");
  }

  void value(std::uint32_t track, std::uint64_t time_ns, double value) override {
    open_event(R"("C")", track, time_ns);
    output_.write(fmt::format(R"(,"args":{{"value":{}}}}})", value));
  }

  void finish(const std::vector<Track>& tracks) override {
    for (const Track& track : tracks) {
      if (track.kind == Track::Kind::counter || track.name.empty()) continue;
      std::string name = track.name;
      if (track.parent != 0) name = fmt::format("{} {} {}", tracks[track.parent - 1].name, track.tid, name);
      if (track.kind == Track::Kind::frames) name += " frames";
      write_name("thread_name", track.id, name);
      if (!track.process_name.empty()) write_name("process_name", track.id, track.process_name);
    }
    output_.write("\n]}\n");
    output_.flush();
  }

 private:
  static std::string quote(const std::string& text) { return dump_json(Json(text), -1); }

  void open_event(std::string_view phase, std::uint32_t track, std::uint64_t time_ns) {
    char* out = BlockWriter::put(output_.reserve(), std::exchange(separator_, ",\n"));
    out = BlockWriter::put(BlockWriter::put(out, R"({"ph":)"), phase);
    // Microseconds with three decimals: the 1 in front of them becomes the point.
    char* point = BlockWriter::put_number(BlockWriter::put(out, R"(,"ts":)"), time_ns / 1000);
    out = BlockWriter::put_number(point, 1000 + time_ns % 1000);
    *point = '.';
    output_.keep(BlockWriter::put(out, ","));
    output_.write(places_[track - 1]);
  }

  void write_slice(std::string_view phase, const Slice& slice) {
    open_event(phase, slice.track, slice.time_ns);
    output_.write(R"(,"name":)");
    output_.write(names_[slice.name]);
    char* out = BlockWriter::put(output_.reserve(), R"(,"cat":")");
    out =
        BlockWriter::put(BlockWriter::put(out, kSliceKindNames[static_cast<std::size_t>(slice.kind)]), "\"");
    if (slice.cpu >= 0) {
      out = BlockWriter::put(BlockWriter::put_number(BlockWriter::put(out, R"(,"args":{"cpu":)"), slice.cpu),
                             "}");
    }
    output_.keep(BlockWriter::put(out, "}"));
  }

  void write_name(std::string_view what, std::uint32_t track, const std::string& name) {
    open_event(R"("M")", track, 0);
    output_.write(fmt::format(R"(,"name":"{}","args":{{"name":{}}}}})", what, quote(name)));
  }

  BlockWriter output_;
  std::string_view separator_ = "\n";
  std::vector<std::string> names_;   // as JSON
  std::vector<std::string> places_;  // the members that say which track an event is on
};

}  // namespace

void write_chrome(const KeptTrace& kept, OutputFile& output) {
  ChromeWriter writer(output);
  draw_tracks(kept, writer);
}

}  // namespace cppbench::report
