#include "recording/trace/observations.h"

#include <algorithm>

#include "format/trace.h"
#include "recording/trace/bytes.h"

namespace cppbench::recording::trace {
namespace {

constexpr std::uint32_t kObservationsHeader[] = {0x4f544243 /* "CBTO" */, format::trace::kVersion};
constexpr std::size_t kLongestThreadName = 256;
static_assert(sizeof(Observation) == 24);

/// Steps through a file's records, and checks each.
class ObservationCursor {
 public:
  ObservationCursor(const TraceFile& file, const Part& part, MergeState& merge)
      : file_(file), part_(part), merge_(merge), rest_(file.bytes.substr(sizeof kObservationsHeader)) {
    advance();
  }

  /// Its time counts from the start of the trace. Nothing at the end.
  const std::optional<Observation>& current() const { return current_; }
  std::string_view name() const { return name_; }

  void advance() {
    const std::uint64_t earliest_ns = merge_.trace.start_ns + (current_ ? current_->time_ns : 0);
    current_.reset();
    if (rest_.size() < sizeof(Observation)) return stop();
    auto next = load<Observation>(rest_.data());
    check(next, earliest_ns);
    const std::size_t name_size = next.kind == Observation::Kind::named ? next.value : 0;
    if (rest_.size() < sizeof next + name_size) return stop();
    releaser_.release_before(file_, rest_.data());
    name_ = rest_.substr(sizeof next, name_size);
    rest_.remove_prefix(sizeof next + name_size);
    next.time_ns -= merge_.trace.start_ns;
    next.pid = merge_.unique_id(part_, next.pid);
    next.tid = merge_.unique_id(part_, next.tid);
    current_ = next;
  }

 private:
  void stop() { merge_.cut_short |= !rest_.empty(); }

  void check(const Observation& next, std::uint64_t earliest_ns) const {
    const auto require = [&](bool holds, std::string_view fault) {
      if (!holds) fail_damaged(file_, rest_.data(), fault);
    };
    using enum Observation::Kind;
    require(next.kind >= started && next.kind <= region, "a record of no known kind");
    require(next.time_ns >= earliest_ns, "time runs backwards");
    require(next.time_ns - merge_.trace.start_ns <= kLongestTraceNs, "an impossible time");
    require(next.kind != named || next.value <= kLongestThreadName, "a name of impossible length");
    require(next.kind != region || next.value <= 1, "an unknown mark");
    require(next.kind != switched || next.value <= static_cast<std::uint32_t>(ThreadState::blocked),
            "an unknown state");
  }

  const TraceFile& file_;
  const Part& part_;
  MergeState& merge_;
  std::string_view rest_;
  std::optional<Observation> current_;
  std::string_view name_;
  PageReleaser releaser_;
};

class ObservationSource final : public EventSource {
 public:
  ObservationSource(const TraceFile& file, const Part& part, MergeState& merge)
      : merge_(merge), cursor_(file, part, merge) {}

  std::optional<std::uint64_t> read(EventBatch& batch, std::uint64_t limit_ns) override {
    for (; cursor_.current(); cursor_.advance()) {
      const Observation& seen = *cursor_.current();
      if (seen.time_ns > limit_ns || batch.full()) return seen.time_ns;
      apply(seen, batch);
    }
    return std::nullopt;
  }

 private:
  void apply(const Observation& seen, EventBatch& batch) {
    using enum Observation::Kind;
    if (seen.kind == started) merge_.forget_ended(seen.pid, seen.tid);
    const std::uint32_t thread = merge_.thread_index(seen.pid, seen.tid);
    const auto add = [&](EventKind kind, auto id) {
      batch.add({seen.time_ns, 0, 0, static_cast<std::uint32_t>(id), thread, 0,
                 std::max<std::int16_t>(seen.cpu, -1), kind});
    };
    switch (seen.kind) {
      case started:
      case executed:
        merge_.threads[thread].ended = false;
        if (!merge_.has_states) return add(EventKind::thread_seen, 0);
        return add(EventKind::state, seen.kind == started ? ThreadState::runnable : ThreadState::running);
      case named:
        if (!cursor_.name().empty()) merge_.threads[thread].name = cursor_.name();
        return add(EventKind::thread_seen, 0);
      case switched:
        // The kernel reports a thread's end before it has quite left the CPU.
        if (!merge_.threads[thread].ended) add(EventKind::state, seen.value);
        return;
      case ended:
        merge_.threads[thread].ended = true;
        return add(EventKind::thread_ended, 0);
      case sample:
        return add(EventKind::sample, seen.value);
      case region:
        return add(EventKind::region, seen.value);
    }
  }

  MergeState& merge_;
  ObservationCursor cursor_;
};

}  // namespace

ObservationWriter::ObservationWriter(const fs::path& path, EventSink& next, ClockLine clock)
    : ForwardingSink(next),
      clock_(clock),
      file_(path),
      pending_(reinterpret_cast<const char*>(kObservationsHeader), sizeof kObservationsHeader) {}

void ObservationWriter::write(const Moment& at, Observation::Kind kind, std::uint32_t value,
                              std::string_view text) {
  constexpr std::size_t kBlockSize = 1 << 20;
  if (kind != Observation::Kind::region) write_region_until(at.time_ns);
  if (++written_ > kMostObservations) {
    ++lost_;
    return;
  }
  latest_ns_ = std::max(latest_ns_, clock_.to_common(at.time_ns));
  const auto cpu = static_cast<std::int16_t>(at.cpu < INT16_MAX ? at.cpu : -1);
  const Observation record{latest_ns_, at.pid, at.tid, value, cpu, kind, 0};
  pending_.append(reinterpret_cast<const char*>(&record), sizeof record).append(text);
  if (pending_.size() < kBlockSize) return;
  file_.write(pending_);
  pending_.clear();
}

void ObservationWriter::write_name(const Moment& at, const std::string& name) {
  write(at, Observation::Kind::named, static_cast<std::uint32_t>(name.size()), name);
}

void ObservationWriter::introduce(const Moment& at) {
  Known& thread = threads_[at.tid];
  if (!std::exchange(thread.written, true)) write_name(at, thread.name);
}

void ObservationWriter::forked(const Moment& child, std::int32_t parent_pid, std::int32_t parent_tid) {
  ForwardingSink::forked(child, parent_pid, parent_tid);
  Known inherited{threads_[parent_tid].name};
  threads_[child.tid] = std::move(inherited);
  if (child.time_ns == 0) return;  // perf's way to list the threads that were there before it
  write(child, Observation::Kind::started, 0);
  introduce(child);
}

void ObservationWriter::executed(const Moment& at) {
  ForwardingSink::executed(at);
  write(at, Observation::Kind::executed, 0);
  introduce(at);
}

void ObservationWriter::thread_named(const Moment& at, std::string_view name) {
  ForwardingSink::thread_named(at, name);
  Known& thread = threads_[at.tid];
  thread.name = name.substr(0, kLongestThreadName);
  if (thread.written) write_name(at, thread.name);
}

void ObservationWriter::thread_switched(const Moment& at, ThreadState state) {
  ForwardingSink::thread_switched(at, state);
  if (at.tid <= 0) return;  // a CPU's idle task, or one that is gone
  introduce(at);
  write(at, Observation::Kind::switched, static_cast<std::uint32_t>(state));
}

void ObservationWriter::thread_ended(const Moment& at) {
  ForwardingSink::thread_ended(at);
  introduce(at);
  write(at, Observation::Kind::ended, 0);
}

void ObservationWriter::sample(const Sample& sample) {
  ForwardingSink::sample(sample);
  if (sample.at.tid > 0) introduce(sample.at);
}

void ObservationWriter::lost(std::uint64_t records) {
  ForwardingSink::lost(records);
  lost_ += records;
}

void ObservationWriter::add_sample(const Moment& at, std::uint32_t id) {
  write(at, Observation::Kind::sample, id);
}

void ObservationWriter::add_region(const Moment& begin, std::uint64_t length_ns) {
  region_edges_ = {begin, begin};
  region_edges_.front().time_ns += length_ns;
}

void ObservationWriter::write_region_until(std::uint64_t time_ns) {
  for (; !region_edges_.empty() && region_edges_.back().time_ns <= time_ns; region_edges_.pop_back())
    write(region_edges_.back(), Observation::Kind::region, region_edges_.size() == 2 ? 1 : 0);
}

std::uint64_t ObservationWriter::commit() {
  write_region_until(UINT64_MAX);
  file_.write(pending_);
  file_.commit();
  return lost_;
}

bool has_observations(const TraceFile& file) {
  return has_header(file, kObservationsHeader[0], sizeof kObservationsHeader);
}

std::optional<std::uint64_t> first_observation_ns(const TraceFile& file) {
  if (file.bytes.size() < sizeof kObservationsHeader + sizeof(Observation)) return std::nullopt;
  return load<Observation>(file.bytes.data() + sizeof kObservationsHeader).time_ns;
}

std::unique_ptr<EventSource> observation_source(const TraceFile& file, const Part& part, MergeState& merge) {
  for (ObservationCursor cursor(file, part, merge); cursor.current(); cursor.advance()) {
    const Observation& seen = *cursor.current();
    merge.has_states |= seen.kind == Observation::Kind::switched;
    if (seen.kind != Observation::Kind::ended && seen.kind != Observation::Kind::executed) continue;
    std::vector<std::uint64_t>& ends = merge.ends[seen.tid];
    ends.insert(std::upper_bound(ends.begin(), ends.end(), seen.time_ns), seen.time_ns);
  }
  return std::make_unique<ObservationSource>(file, part, merge);
}

}  // namespace cppbench::recording::trace
