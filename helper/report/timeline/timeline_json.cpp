#include "report/timeline/timeline_json.h"

#include <cmath>

#include "support/json.h"

namespace cppbench::report {
namespace {

class TimelineJson {
 public:
  explicit TimelineJson(const analysis::timeline::Timeline& timeline) : timeline_(timeline) {}

  Json members() const {
    return {{"zones", each(timeline_.zones, [&](const auto& item) { return zone(item); })},
            {"frames", each(timeline_.frames, frames)},
            {"counters", each(timeline_.counters, counter)},
            {"threads", each(timeline_.threads, thread)},
            {"timeline", facts()}};
  }

 private:
  using Cell = analysis::timeline::Cell;
  using Row = analysis::timeline::Row;
  using Spread = analysis::timeline::Spread;

  static constexpr std::size_t kLeftOutListed = 100;

  template <typename Items, typename Convert>
  static Json each(const Items& items, const Convert& convert) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(convert(item));
    return list;
  }

  static Json figure(const std::optional<Spread>& spread, double Spread::*member) {
    return spread ? Json(std::llround((*spread).*member)) : Json();
  }

  Json zone(const analysis::timeline::Zone& zone) const {
    const auto total = [&](double ns) { return zone.calls > 0 ? Json(std::llround(ns)) : Json(); };
    return {{"name", zone.name},
            {"calls", zone.calls},
            {"inclusive_ns", total(zone.inclusive_ns)},
            {"hook_ns", total(zone.hook_ns)},
            {"exclusive_ns", total(zone.exclusive_ns)},
            {"min_ns", figure(zone.spread, &Spread::min_ns)},
            {"median_ns", figure(zone.spread, &Spread::median_ns)},
            {"p99_ns", figure(zone.spread, &Spread::p99_ns)},
            {"max_ns", figure(zone.spread, &Spread::max_ns)},
            {"errors", zone.errors},
            {"samples", timeline_.alignment ? Json(zone.samples) : Json()}};
  }

  static Json frames(const analysis::timeline::Frames& frames) {
    return {{"kind", frames.kind},
            {"frames", frames.frames},
            {"intervals", frames.intervals},
            {"p50_ns", figure(frames.spread, &Spread::median_ns)},
            {"p95_ns", figure(frames.spread, &Spread::p95_ns)},
            {"p99_ns", figure(frames.spread, &Spread::p99_ns)},
            {"max_ns", figure(frames.spread, &Spread::max_ns)}};
  }

  static Json counter(const analysis::timeline::Counter& counter) {
    return {{"name", counter.name},
            {"pid", counter.pid},
            {"rank", counter.rank},
            {"updates", counter.updates},
            {"min", counter.min},
            {"max", counter.max},
            {"last", counter.last},
            {"never_decreasing", counter.never_decreasing},
            {"decreases", counter.decreases},
            {"first_decrease_ns", counter.first_decrease_ns}};
  }

  static Json thread(const analysis::timeline::Thread& thread) {
    Json json = {{"pid", thread.pid},           {"tid", thread.tid},       {"name", thread.name},
                 {"begin_ns", thread.begin_ns}, {"end_ns", thread.end_ns}, {"events", thread.events},
                 {"rank", thread.rank}};
    for (std::size_t state = 0; state < analysis::timeline::kStateNames.size(); ++state) {
      json[std::string(analysis::timeline::kStateNames[state]) + "_ns"] =
          thread.state_ns ? Json((*thread.state_ns)[state]) : Json();
    }
    return json;
  }

  static Json rank(const recording::trace::Rank& rank) {
    return {{"host", rank.host}, {"offset_ns", rank.clock.offset_ns()}, {"error_ns", rank.error_ns}};
  }

  static Json spans(const std::vector<Row>& rows) {
    Json list = Json::array();
    for (std::size_t depth = 0; depth < rows.size(); ++depth) {
      for (const Cell& cell : rows[depth])
        list.push_back({cell.begin_ns, cell.end_ns, depth, cell.name, cell.count});
    }
    return list;
  }

  template <typename Convert>
  static Json series(const std::vector<Row>& rows, const char* index_key, const char* key,
                     const Convert& convert) {
    Json list = Json::array();
    for (std::size_t index = 0; index < rows.size(); ++index) {
      if (!rows[index].empty()) list.push_back({{index_key, index}, {key, each(rows[index], convert)}});
    }
    return list;
  }

  static Json picture(const analysis::timeline::Picture& picture) {
    const auto thread_rows = [](const analysis::timeline::ThreadPicture& rows) {
      return Json{{"thread", rows.thread},
                  {"states", spans(rows.states)},
                  {"calls", spans(rows.calls)},
                  {"zones", spans(rows.zones)},
                  {"marks", spans(rows.marks)}};
    };
    const auto interval = [](const Cell& cell) {
      return Json{cell.begin_ns, cell.end_ns, cell.high, cell.count};
    };
    const auto point = [](const Cell& cell) { return Json{cell.begin_ns, cell.low, cell.high, cell.last}; };
    const auto place = [](const analysis::timeline::Definition& definition) {
      return Json{{"file", definition.file}, {"line", definition.line}};
    };
    return {{"resolution_ns", picture.resolution_ns},
            {"names", picture.names},
            {"definitions", each(picture.definitions, place)},
            {"omitted_threads", picture.omitted_threads},
            {"threads", each(picture.threads, thread_rows)},
            {"frames", series(picture.frames, "frame", "intervals", interval)},
            {"counters", series(picture.counters, "counter", "points", point)}};
  }

  Json left_out() const {
    std::uint64_t calls = 0;
    Json functions = Json::array();
    for (const analysis::timeline::LeftOut& function : timeline_.left_out) {
      calls += function.calls;
      if (functions.size() < kLeftOutListed)
        functions.push_back({{"name", function.name}, {"calls", function.calls}});
    }
    return {
        {"function_count", timeline_.left_out.size()}, {"calls", calls}, {"functions", std::move(functions)}};
  }

  Json alignment() const {
    if (!timeline_.alignment) return nullptr;
    return {{"anchors", timeline_.alignment->anchors},
            {"largest_error_ns", std::llround(timeline_.alignment->largest_error_ns)},
            {"offset_ns", std::llround(timeline_.alignment->offset_ns)},
            {"drift_ppm", timeline_.alignment->drift_ppm},
            {"samples", timeline_.samples}};
  }

  Json facts() const {
    std::uint64_t zone_errors = 0;
    for (const analysis::timeline::Zone& zone : timeline_.zones) zone_errors += zone.errors;
    return {{"mode", timeline_.mode},
            {"clock", timeline_.uses_counter ? "counter" : "monotonic"},
            {"partial", timeline_.partial},
            {"duration_ns", timeline_.duration_ns},
            {"events", timeline_.events},
            {"bytes", timeline_.bytes},
            {"lost_events", timeline_.lost_events},
            {"unfinished_calls", timeline_.unfinished_calls},
            {"zone_errors", zone_errors},
            {"hook_cost_ns", timeline_.hook_cost_ns},
            {"left_out", left_out()},
            {"files", timeline_.files},
            {"alignment", alignment()},
            {"ranks", each(timeline_.ranks, rank)},
            {"picture", picture(timeline_.picture)}};
  }

  const analysis::timeline::Timeline& timeline_;
};

}  // namespace

Json timeline_to_json(const analysis::timeline::Timeline& timeline) {
  return TimelineJson(timeline).members();
}

}  // namespace cppbench::report
