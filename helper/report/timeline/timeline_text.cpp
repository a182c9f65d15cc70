#include "report/timeline/timeline_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "recording/events.h"
#include "report/fit_name.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

/// Right-aligned figures, then a name that takes the rest of the line.
class TimelineTable {
 public:
  TimelineTable(const std::vector<std::string>& headings, const std::string& title, std::size_t width,
                std::size_t most_rows = 8)
      : width_(std::max<std::size_t>(width, 80)),
        most_rows_(most_rows),
        heading_('\n' + console::styled(console::Style::bold, cells(headings) + title) + '\n') {}

  void add(const std::vector<std::string>& figures, const std::string& name) {
    if (++rows_ > most_rows_) return;
    figures_.push_back(cells(figures));
    names_.push_back(printable(name));
  }

  std::string text() const {
    if (rows_ == 0) return "";
    std::string text = heading_;
    for (std::size_t row = 0; row < names_.size(); ++row) {
      const std::size_t room = width_ - std::min(width_ - 20, text_columns(figures_[row]));
      text += figures_[row] + fit_name_among(names_[row], names_, room) + '\n';
    }
    if (rows_ <= most_rows_) return text;
    const std::string more = fmt::format("  and {} more", format_count(rows_ - most_rows_));
    return text + console::styled(console::Style::dim, more) + '\n';
  }

 private:
  static std::string cells(const std::vector<std::string>& figures) {
    constexpr std::size_t kColumn = 10;
    std::string line;
    for (const std::string& figure : figures) {
      line += std::string(kColumn - std::min(kColumn, text_columns(figure)), ' ') + figure + ' ';
    }
    return line + ' ';
  }

  std::size_t width_;
  std::size_t most_rows_;
  std::string heading_;
  std::vector<std::string> figures_;
  std::vector<std::string> names_;
  std::size_t rows_ = 0;
};

template <typename Key>
std::vector<std::size_t> by_falling_key(std::size_t count, const Key& key) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto left, auto right) { return key(left) > key(right); });
  return order;
}

std::string spread_text(const std::optional<analysis::timeline::Spread>& spread,
                        double analysis::timeline::Spread::*figure) {
  return spread ? format_duration((*spread).*figure) : "-";
}

std::string with_rank(const std::string& name, std::optional<std::uint32_t> rank) {
  return rank ? fmt::format("rank {}: {}", *rank, name) : name;
}

std::string clocks_text(const std::vector<recording::trace::Rank>& ranks) {
  std::int64_t error_ns = 0;
  for (const recording::trace::Rank& rank : ranks) {
    if (!rank.error_ns) return "";  // a warning says so
    error_ns = std::max(error_ns, *rank.error_ns);
  }
  if (error_ns == 0) return "";
  return fmt::format("The hosts' clocks were measured, and are aligned to within {}\n",
                     format_duration(static_cast<double>(error_ns)));
}

std::string timeline_headline(const analysis::timeline::Timeline& timeline) {
  std::string text =
      '\n' + console::styled(console::Style::bold, timeline.partial ? "Timeline (partial)" : "Timeline") +
      fmt::format(": {} events in a traced run of {}", format_count(timeline.events),
                  format_duration(static_cast<double>(timeline.duration_ns)));
  if (!timeline.files.empty()) text += "; " + join(timeline.files, ", ");
  text += '\n' + clocks_text(timeline.ranks);
  if (const std::optional<analysis::timeline::Alignment>& fit = timeline.alignment) {
    text += fmt::format(
        "{} samples placed by {} anchor{}: largest error {}, {}\n", format_count(timeline.samples),
        fit->anchors, fit->anchors == 1 ? "" : "s", format_duration(fit->largest_error_ns),
        fit->drift_ppm ? fmt::format("drift {:.2f} ppm", *fit->drift_ppm) : "drift not known");
  }
  return text;
}

std::string call_duration(double ns) {
  return ns < analysis::CallDurations::kResolutionNs ? "unresolved" : format_duration(ns);
}

std::string call_durations_text(std::vector<TracedFunction> functions, std::size_t width) {
  // A function with few calls has no spread to show, and mostly holds others whose hooks stretch it.
  constexpr std::uint64_t kFewestCalls = 20;
  constexpr std::size_t kRows = 5;
  std::erase_if(functions,
                [](const TracedFunction& function) { return function.durations.calls < kFewestCalls; });
  const auto weight = [&](std::size_t index) {
    return functions[index].durations.median_ns * static_cast<double>(functions[index].durations.calls);
  };
  TimelineTable table({"calls", "min", "median", "p99", "max"}, "One call, in the traced run", width, kRows);
  for (const std::size_t index : by_falling_key(functions.size(), weight)) {
    const auto& [name, calls] = functions[index];
    table.add({format_count(calls.calls), call_duration(calls.min_ns), call_duration(calls.median_ns),
               call_duration(calls.p99_ns), call_duration(calls.max_ns)},
              name);
  }
  return table.text();
}

std::string left_out_text(const analysis::timeline::Timeline& timeline, std::size_t width) {
  constexpr std::size_t kRows = 3;
  TimelineTable table({"calls"}, "Left out of the trace; CPPBENCH_TIMELINE=full keeps them", width, kRows);
  for (const auto& [name, calls] : timeline.left_out) table.add({format_count(calls)}, name);
  return table.text();
}

std::string zones_text(const analysis::timeline::Timeline& timeline, std::size_t width) {
  TimelineTable table({"calls", "inclusive", "exclusive", "median", timeline.alignment ? "samples" : "p99"},
                      "Zones", width);
  for (const analysis::timeline::Zone& zone : timeline.zones) {
    if (zone.calls == 0) continue;
    table.add(
        {format_count(zone.calls), format_duration(zone.inclusive_ns), format_duration(zone.exclusive_ns),
         spread_text(zone.spread, &analysis::timeline::Spread::median_ns),
         timeline.alignment ? format_count(zone.samples)
                            : spread_text(zone.spread, &analysis::timeline::Spread::p99_ns)},
        zone.name);
  }
  return table.text();
}

std::string frames_text(const analysis::timeline::Timeline& timeline, std::size_t width) {
  using analysis::timeline::Spread;
  TimelineTable table({"intervals", "p50", "p95", "p99", "max"}, "Frames", width);
  for (const analysis::timeline::Frames& frames : timeline.frames) {
    table.add({format_count(frames.intervals), spread_text(frames.spread, &Spread::median_ns),
               spread_text(frames.spread, &Spread::p95_ns), spread_text(frames.spread, &Spread::p99_ns),
               spread_text(frames.spread, &Spread::max_ns)},
              frames.kind);
  }
  return table.text();
}

std::string counters_text(const analysis::timeline::Timeline& timeline, std::size_t width) {
  const auto number = [](std::optional<double> value) { return value ? fmt::format("{:.6g}", *value) : "-"; };
  TimelineTable table({"updates", "min", "max", "last"}, "Counters", width);
  for (const analysis::timeline::Counter& counter : timeline.counters) {
    table.add({format_count(counter.updates), number(counter.min), number(counter.max), number(counter.last)},
              with_rank(counter.name, counter.rank));
  }
  return table.text();
}

bool waits_noticeably(const analysis::timeline::Thread& thread) {
  constexpr std::uint64_t kPartOfLifetime = 10;
  const auto blocked = static_cast<std::size_t>(recording::ThreadState::blocked);
  return thread.state_ns && (*thread.state_ns)[blocked] > (thread.end_ns - thread.begin_ns) / kPartOfLifetime;
}

}  // namespace

std::string threads_text(const analysis::timeline::Timeline& timeline, std::size_t width) {
  if (timeline.threads.size() < 2 &&
      !std::any_of(timeline.threads.begin(), timeline.threads.end(), waits_noticeably))
    return "";
  TimelineTable table({"running", "runnable", "blocked", "id"}, "Threads", width);
  const auto running = [&](std::size_t index) {
    const analysis::timeline::Thread& thread = timeline.threads[index];
    return thread.state_ns ? thread.state_ns->front() : 0;
  };
  for (const std::size_t index : by_falling_key(timeline.threads.size(), running)) {
    const analysis::timeline::Thread& thread = timeline.threads[index];
    const auto time = [&](std::size_t state) {
      return thread.state_ns ? format_duration(static_cast<double>((*thread.state_ns)[state])) : "-";
    };
    table.add({time(0), time(1), time(2), std::to_string(thread.tid)}, with_rank(thread.name, thread.rank));
  }
  return table.text();
}

std::string timeline_text(const analysis::timeline::Timeline& timeline, std::vector<TracedFunction> functions,
                          std::size_t width) {
  return timeline_headline(timeline) + call_durations_text(std::move(functions), width) +
         left_out_text(timeline, width) + zones_text(timeline, width) + frames_text(timeline, width) +
         counters_text(timeline, width) + threads_text(timeline, width);
}

}  // namespace cppbench::report
