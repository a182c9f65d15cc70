#include "recording/trace/lane_source.h"

#include <algorithm>
#include <cmath>

namespace cppbench::recording::trace {
namespace {

/// How far down the open zones an end looks for its beginning, so that stray ends stay cheap.
constexpr std::size_t kZonesSearched = 256;

std::uint32_t index_of_id(std::span<const std::uint32_t> numbers, std::uint32_t id) {
  return id < numbers.size() ? numbers[id] : 0;
}

/// Tiny calls fall on either side at random, so a branch would be mispredicted half the time.
double not_below_zero(double value) { return (value + std::abs(value)) / 2; }

}  // namespace

LaneSource::LaneSource(const Lane& lane, const Part& part, MergeState& merge)
    : lane_(lane),
      part_(part),
      merge_(merge),
      scale_(part.scale),
      costs_(part.costs.value_or(HookCosts{})),
      records_(lane, scale_) {}

std::uint32_t LaneSource::thread() {
  if (thread_ == kNoThread) thread_ = merge_.claim_thread(merge_.unique_id(part_, lane_.pid), tid_);
  return thread_;
}

void LaneSource::release_thread() {
  if (thread_ != kNoThread) merge_.threads[thread_].claimed = false;
  thread_ = kNoThread;
}

bool LaneSource::grow(Stack& stack) {
  const std::size_t more = std::min(stack.room.size() + 1, merge_.room_for_open);
  merge_.room_for_open -= more;
  stack.room.resize(stack.room.size() + more);
  if (more == 0) ++merge_.too_deep;
  return more != 0;
}

// Everything that changes with each record is a local, which makes the loop twice as fast.
void LaneSource::read_calls(Record record, EventBatch& batch, std::uint64_t limit_ns) {
  const std::uint32_t on_thread = thread();
  const TickScale scale = scale_;
  const HookCosts costs = costs_;
  const std::span<Event> room = batch.room();
  Event* event = room.data();
  LanePlace place = records_.place;
  std::size_t depth = calls_.depth;
  double hooks_ns = hooks_ns_;
  do {
    const std::uint64_t now = scale.to_ns(record.ticks);
    if (now > limit_ns) break;
    place.pass(record);
    if (record.kind == format::trace::Kind::enter) {
      hooks_ns += costs.call - costs.inside_call;
      if (depth < calls_.room.size() || grow(calls_)) {
        const std::uint32_t id = index_of_id(part_.function_numbers, record.id);
        calls_.room[depth] = {now, hooks_ns, id};
        *event++ = {now, 0, 0, id, on_thread, static_cast<std::uint32_t>(depth), cpu_, EventKind::enter};
      }
      ++depth;
    } else {
      hooks_ns += costs.inside_call;
      // A forked child leaves calls that its parent entered.
      if (depth == 0 || --depth >= calls_.room.size()) continue;
      const Open& call = calls_.room[depth];
      const auto elapsed_ns = static_cast<double>(static_cast<std::int64_t>(now - call.time_ns));
      const double own_ns = not_below_zero(elapsed_ns - (hooks_ns - call.hooks_ns));
      *event++ = {now,  call.time_ns,    own_ns, call.id, on_thread, static_cast<std::uint32_t>(depth),
                  cpu_, EventKind::leave};
    }
  } while (event != room.data() + room.size() && place.peek_call(record));
  batch.keep(static_cast<std::size_t>(event - room.data()));
  records_.place = place;
  calls_.depth = depth;
  hooks_ns_ = hooks_ns;
}

Event& LaneSource::add(EventKind kind, std::uint32_t id, std::uint64_t time_ns, EventBatch& batch) {
  return batch.add({time_ns, 0, 0, id, thread(), 0, cpu_, kind});
}

void LaneSource::close(Stack& stack, EventKind kind, std::uint64_t time_ns, EventBatch& batch) {
  const Open& began = stack.room[--stack.depth];
  Event& event = add(kind, began.id, time_ns, batch);
  event.begin_ns = began.time_ns;
  event.value = hooks_ns_ - began.hooks_ns;
  event.depth = static_cast<std::uint32_t>(stack.depth);
}

bool LaneSource::cut_one(std::uint64_t time_ns, EventBatch& batch) {
  calls_.depth = std::min(calls_.depth, calls_.room.size());
  if (zones_.depth != 0) {
    close(zones_, EventKind::zone_cut, time_ns, batch);
  } else if (calls_.depth != 0) {
    close(calls_, EventKind::call_cut, time_ns, batch);
  } else {
    return false;
  }
  return true;
}

void LaneSource::begin_zone(std::uint32_t name, std::uint64_t time_ns, EventBatch& batch) {
  hooks_ns_ += costs_.marker;
  if (zones_.depth == zones_.room.size() && !grow(zones_)) return;
  add(EventKind::zone_begin, name, time_ns, batch).depth = static_cast<std::uint32_t>(zones_.depth);
  zones_.room[zones_.depth++] = {time_ns, hooks_ns_, name};
}

bool LaneSource::end_zone(std::uint32_t name, std::uint64_t time_ns, EventBatch& batch) {
  const auto open = std::span(zones_.room).first(zones_.depth).last(std::min(zones_.depth, kZonesSearched));
  const auto match =
      std::find_if(open.rbegin(), open.rend(), [&](const Open& zone) { return zone.id == name; });
  if (match == open.rend()) {
    add(EventKind::stray_zone_end, name, time_ns, batch);
    return true;
  }
  if (match != open.rbegin()) return !cut_one(time_ns, batch);
  hooks_ns_ += costs_.marker;
  close(zones_, EventKind::zone_end, time_ns, batch);
  return true;
}

bool LaneSource::read_other(const Record& record, std::uint64_t time_ns, EventBatch& batch) {
  using format::trace::Kind;
  const std::uint32_t name = index_of_id(part_.name_numbers, record.id);
  const auto payload = [&] { return records_.place.payload(); };
  const auto add_marker = [&](EventKind kind, std::uint32_t id) -> Event& {
    hooks_ns_ += costs_.marker;
    return add(kind, id, time_ns, batch);
  };
  switch (record.kind) {
    case Kind::zone_begin:
      begin_zone(name, time_ns, batch);
      break;
    case Kind::zone_end:
      return end_zone(name, time_ns, batch);
    case Kind::mark:
      add_marker(EventKind::mark, name);
      break;
    case Kind::frame:
      add_marker(EventKind::frame, name);
      break;
    case Kind::counter:
      add_marker(EventKind::counter, name).value = load<double>(payload());
      break;
    case Kind::monotonic_counter:
      add_marker(EventKind::monotonic_counter, name).value = load<double>(payload());
      break;
    case Kind::reset:
      add_marker(EventKind::reset, 0);
      break;
    case Kind::region:
      add_marker(EventKind::region, record.id != 0 ? 1 : 0);
      break;
    case Kind::anchor_width:
      anchor_width_ = record.id;
      break;
    case Kind::anchor: {
      Event& anchor = add_marker(EventKind::anchor, record.id);
      anchor.begin_ns = scale_.to_ns(std::min(load<std::uint64_t>(payload()), record.ticks));
      anchor.value = anchor_width_ * scale_.ns_per_tick();
      break;
    }
    case Kind::thread:
      if (cut_one(time_ns, batch)) return false;
      release_thread();
      tid_ = merge_.unique_id(part_, static_cast<std::int32_t>(record.id));
      break;
    case Kind::thread_name:
      merge_.threads[thread()].name.assign(payload(), strnlen(payload(), format::trace::kThreadNameSize));
      break;
    case Kind::cpu:
      cpu_ = record.id < INT16_MAX ? static_cast<std::int16_t>(record.id) : std::int16_t{-1};
      break;
    case Kind::pause:
      hooks_ns_ += static_cast<double>(load<std::uint64_t>(payload())) * scale_.ns_per_tick();
      break;
    default:
      break;
  }
  return true;
}

std::optional<std::uint64_t> LaneSource::finish(EventBatch& batch, std::uint64_t limit_ns) {
  const std::uint64_t last_ns = scale_.to_ns(records_.place.ticks);
  // What is open lasted as long as the thread, unless events were lost.
  const bool whole = lane_.whole && !records_.was_cut();
  const std::uint64_t end_ns = whole ? merge_.next_end(tid_, last_ns).value_or(last_ns) : last_ns;
  while (calls_.depth != 0 || zones_.depth != 0) {
    if (end_ns > limit_ns || batch.full()) return end_ns;
    cut_one(end_ns, batch);
  }
  release_thread();
  merge_.cut_short |= records_.was_cut();
  merge_.bytes += records_.bytes();
  return std::nullopt;
}

std::optional<std::uint64_t> LaneSource::read(EventBatch& batch, std::uint64_t limit_ns) {
  while (const std::optional<Record> record = records_.peek()) {
    hooks_ns_ += static_cast<double>(records_.take_left_out_calls()) * costs_.left_out_call;
    const std::uint64_t time_ns = scale_.to_ns(record->ticks);
    if (time_ns > limit_ns || batch.full()) return time_ns;
    if (record->kind <= format::trace::Kind::enter) {
      read_calls(*record, batch, limit_ns);
    } else if (read_other(*record, time_ns, batch)) {
      records_.place.pass(*record);
    }
  }
  return finish(batch, limit_ns);
}

}  // namespace cppbench::recording::trace
