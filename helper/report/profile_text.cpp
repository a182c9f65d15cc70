#include "report/profile_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/profile_views.h"
#include "report/findings_text.h"
#include "report/fit_name.h"
#include "report/heap/heap_grids.h"
#include "report/ranks.h"
#include "support/console.h"
#include "support/text.h"
#include "support/timestamps.h"

namespace cppbench::report {
namespace {

class ProfileText {
 public:
  ProfileText(const analysis::Profile& profile, std::size_t width)
      : profile_(analysis::fold_internals(profile)), width_(std::max<std::size_t>(width, 80)) {
    const auto total = [](const analysis::FunctionProfile& function) {
      return function.figures.total.weight;
    };
    const auto self = [](const analysis::FunctionProfile& function) { return function.figures.self.weight; };
    for (const auto& top : {top_functions(kFunctionRows, self), top_functions(2 * kTreeRows, total)})
      for (const analysis::FunctionProfile* entry : top) rivals_.push_back(printable(entry->function.name));
  }

  std::string compose() && {
    add_headline();
    text_ += findings_for_terminal(profile_);
    add_functions();
    add_tree();
    text_ += ranks_for_terminal(profile_);
    add_heap();
    add_waits();
    add_system_calls();
    text_ += simulation_for_terminal(profile_);
    add_generated_code();
    return std::move(text_);
  }

 private:
  using Style = console::Style;

  static constexpr std::size_t kFunctionRows = 15;
  static constexpr std::size_t kTreeRows = 24;
  static constexpr std::size_t kAllocatorRows = 10;
  static constexpr std::size_t kShortListRows = 6;
  static constexpr double kHotShare = 0.01;

  void add_headline() {
    const analysis::Quality& quality = profile_.quality;
    std::string line = console::styled(Style::bold, "Profile of " + printable(profile_.name));
    if (!profile_.sampler.empty()) {
      line += fmt::format(": {} {}", weight(profile_.total),
                          profile_.event_is_time ? "of CPU time" : printable(profile_.event));
      if (profile_.ranks) line += fmt::format(" over {} ranks", profile_.ranks->hosts.size());
      if (profile_.median_ns) line += median_clause();
      line += '\n' + console::styled(Style::dim,
                                     fmt::format("{} samples from {} run{}, {} sampler",
                                                 format_count(quality.samples), format_count(quality.runs),
                                                 quality.runs == 1 ? "" : "s", profile_.sampler));
    }
    text_ += '\n' + line + '\n';
  }

  std::string median_clause() const {
    const std::string age = profile_.median_time.empty() ? "" : ", measured " + age_of(profile_.median_time);
    return fmt::format(" in {} (median{} {}{})", profile_.per_iteration ? "an iteration" : "a run",
                       profile_.per_iteration ? "" : " run", format_duration(*profile_.median_ns), age);
  }

  void add_functions() {
    const auto hottest = top_functions(kFunctionRows, [&](const analysis::FunctionProfile& function) {
      if (profile_.total > 0) return function.figures.self.weight;
      return function.category == analysis::Category::user ? function.figures.calls.value_or(0) : 0;
    });
    if (hottest.empty()) return;
    add_header(fmt::format("{:>7} {:>5} {:>9} {:>9} {:>13} {:>9}  Top functions", "self", "±", "self",
                           "total", "calls", "a call"));
    for (const analysis::FunctionProfile* function : hottest) {
      const analysis::Figures& figures = function->figures;
      std::string times =
          fmt::format("{:>33}", profile_.sampler.empty() ? "not sampled" : "below resolution");
      if (figures.total.samples > 0) {
        const double error =
            analysis::sampling_error(figures.self.weight / profile_.total, profile_.quality.samples);
        times = fmt::format("{:>7} {:>5.1f} {:>9} {:>9}", percent(figures.self.weight), 100 * error,
                            weight(figures.self.weight), weight(figures.total.weight));
      }
      add_row(fmt::format("{} {:>13} {:>9}  ", times, calls(figures), mean(figures)), *function);
    }
  }

  void add_tree() {
    const std::vector<analysis::HotContext> rows = analysis::hot_contexts(profile_, kHotShare, kTreeRows);
    if (rows.empty()) return;
    const bool allocates = profile_.heap && std::any_of(rows.begin(), rows.end(), [&](auto& row) {
                             return profile_.tree[row.node].figures.total.heap.allocations > 0;
                           });
    const auto heap_cell = [&](const std::string& text) {
      return allocates ? fmt::format(" {:>11}", text) : "";
    };
    add_header(fmt::format("{:>7} {:>9} {:>9} {:>13}{}  Hot call tree", "total", "total", "self", "calls",
                           heap_cell("allocations")));
    std::map<std::uint32_t, std::string> indents;
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const analysis::TreeNode& node = profile_.tree[row->node];
      const bool last =
          std::none_of(row + 1, rows.end(), [&](auto& later) { return later.under == row->under; });
      std::string branch;
      if (row->under != analysis::TreeNode::kRoot) {
        branch = indents[row->under] + (last ? "└" : "├") + (row->under == node.parent ? " " : "⋯ ");
        indents[row->node] = indents[row->under] + (last ? "  " : "│ ");
      }
      add_row(fmt::format("{:>7} {:>9} {:>9} {:>13}{}  {}", percent(node.figures.total.weight),
                          weight(node.figures.total.weight),
                          node.figures.self.samples > 0 ? weight(node.figures.self.weight) : "-",
                          calls(node.figures),
                          heap_cell(format_quantity(node.figures.total.heap.allocations)), branch),
              profile_.functions[node.function]);
    }
  }

  void add_heap() {
    if (!profile_.heap) return;
    text_ += fmt::format("\n{} {}\n", console::styled(Style::bold, "Heap:"), heap_summary(profile_));
    if (const std::string resident = resident_memory_summary(*profile_.heap); !resident.empty())
      text_ += console::styled(Style::dim, resident) + '\n';
    using namespace analysis;
    add_heap_table("Top allocators", {kAllocations, kAllocatedBytes, kShortLived});
    add_heap_table("Holders of the peak", {kPeakBytes});
    add_heap_table("Leaks", {kLeakedBytes});
    add_heap_table("Holders of mapped memory", {kMappedBytes});
  }

  /// By the first figure. A function's place is the line that has most of it.
  void add_heap_table(std::string_view title, std::initializer_list<analysis::HeapFigure> figures) {
    const auto amount = figures.begin()->member;
    const double whole = profile_.heap->total.*amount;
    const auto top = top_functions(
        figures.size() > 1 ? kAllocatorRows : kShortListRows,
        [&](const analysis::FunctionProfile& function) { return function.figures.self.heap.*amount; });
    if (top.empty()) return;
    std::string header = fmt::format("{:>7}", "share");
    for (const analysis::HeapFigure& figure : figures) header += fmt::format(" {:>12}", figure.title);
    add_header(fmt::format("{}  {}", header, title));
    for (const analysis::FunctionProfile* function : top) {
      const analysis::HeapCost& cost = function->figures.self.heap;
      std::string cells = fmt::format("{:>6.1f}%", 100 * cost.*amount / whole);
      for (const analysis::HeapFigure& figure : figures)
        cells += fmt::format(" {:>12}", figure.text(cost.*figure.member));
      const auto index = static_cast<std::uint32_t>(function - profile_.functions.data());
      add_row(cells + "  ", *function, heaviest_place(*profile_.heap, index, *figures.begin()));
    }
  }

  void add_waits() {
    const double noticeable = kHotShare * profile_.median_ns.value_or(0);
    const auto waiting = top_functions(kShortListRows, [&](const analysis::FunctionProfile& function) {
      const bool shown =
          function.category == analysis::Category::user && function.figures.total.wait_ns > noticeable;
      return shown ? function.figures.total.wait_ns : 0;
    });
    if (waiting.empty()) return;
    add_header(fmt::format("{:>9} {:>13}  Waiting, callees included", "blocked", "calls"));
    for (const analysis::FunctionProfile* function : waiting)
      add_row(fmt::format("{:>9} {:>13}  ", format_duration(function->figures.total.wait_ns),
                          calls(function->figures)),
              *function);
  }

  void add_system_calls() {
    if (!profile_.system_calls) return;
    const analysis::SystemCalls& calls = *profile_.system_calls;
    const auto count = [](const std::vector<analysis::SystemCallTotal>& totals) {
      double sum = 0;
      for (const analysis::SystemCallTotal& total : totals) sum += total.count;
      return format_quantity(sum);
    };
    const std::string title = fmt::format("System calls: {}, and {} outside the measured code",
                                          count(calls.by_call), count(calls.startup));
    if (calls.by_function.empty()) return add_header(title);
    add_header(fmt::format("{:>9} {:>13} {:>7}  {}", "traced", "count", "errors", title));
    for (std::size_t i = 0; i < std::min(calls.by_function.size(), kShortListRows); ++i) {
      const analysis::SystemCallTotal& total = calls.by_function[i];
      add_row(fmt::format("{:>9} {:>13} {:>7}  {} in ", format_duration(total.time_ns),
                          format_quantity(total.count), format_quantity(total.errors), printable(total.name)),
              profile_.functions[*total.function]);
    }
  }

  void add_generated_code() {
    for (const bool by_address : {false, true}) {
      const auto totals =
          (by_address ? analysis::generated_by_guest_address : analysis::generated_by_domain)(profile_);
      if (totals.empty()) continue;
      add_header(fmt::format("{:>7} {:>9}  Generated code by {}", "self", "self",
                             by_address ? "guest address" : "domain"));
      for (std::size_t i = 0; i < std::min(totals.size(), kShortListRows); ++i) {
        const analysis::GeneratedTotal& total = totals[i];
        text_ += fmt::format("{:>7} {:>9}  {}{}\n", percent(total.self), weight(total.self),
                             printable(total.domain),
                             by_address ? fmt::format(" {:#x}", *total.guest_address) : "");
      }
    }
  }

  template <typename Key>
  std::vector<const analysis::FunctionProfile*> top_functions(std::size_t count, Key key) const {
    std::vector<const analysis::FunctionProfile*> top;
    for (const analysis::FunctionProfile& function : profile_.functions)
      if (key(function) > 0) top.push_back(&function);
    std::stable_sort(top.begin(), top.end(), [&](auto* a, auto* b) { return key(*a) > key(*b); });
    top.resize(std::min(top.size(), count));
    return top;
  }

  void add_header(std::string_view header) { text_ += '\n' + console::styled(Style::bold, header) + '\n'; }

  void add_row(const std::string& cells, const analysis::FunctionProfile& entry,
               const std::string& line = "") {
    const bool is_user = entry.category == analysis::Category::user;
    const std::string place = printable(line.empty() ? place_of(entry) : "  " + line);
    constexpr std::size_t kNarrowestName = 24;
    const std::size_t room = std::max(width_ - std::min(width_, text_columns(cells)), kNarrowestName);
    const bool with_place = text_columns(place) + kNarrowestName <= room;
    const std::string name = fit_name_among(printable(entry.function.name), rivals_,
                                            room - (with_place ? text_columns(place) : 0));
    text_ += cells + (is_user ? name : console::styled(Style::cyan, name)) +
             (with_place && !place.empty() ? console::styled(Style::dim, place) : "") + '\n';
  }

  static std::string place_of(const analysis::FunctionProfile& entry) {
    const symbols::Function& function = entry.function;
    if (entry.category == analysis::Category::user && !function.file.empty())
      return "  " + short_place(function.file, function.line);
    const bool named_after_module = function.name.find(function.module) != std::string::npos;
    const bool is_prebuilt =
        entry.category == analysis::Category::system || entry.category == analysis::Category::user;
    return is_prebuilt && !named_after_module ? "  " + function.module : "";
  }

  std::string weight(double amount) const {
    if (profile_.event_is_time) return format_duration(amount);
    return amount < 1e7 ? format_quantity(amount) : fmt::format("{:.3g}", amount);
  }

  std::string percent(double amount) const { return fmt::format("{:.1f}%", 100 * amount / profile_.total); }

  static std::string calls(const analysis::Figures& figures) {
    return figures.calls ? format_quantity(*figures.calls) : "-";
  }

  std::string mean(const analysis::Figures& figures) const {
    const std::optional<double> each = profile_.weight_of_a_call(figures);
    if (!each) return "-";
    return profile_.event_is_time ? format_duration(*each) : fmt::format("{:.3g}", *each);
  }

  analysis::Profile profile_;
  std::size_t width_;
  std::vector<std::string> rivals_;  // the names that are likely to be shown
  std::string text_;
};

}  // namespace

std::string profile_text(const analysis::Profile& profile, std::size_t width) {
  return ProfileText(profile, width).compose();
}

std::string profile_caveats_text(const analysis::Profile& profile) {
  std::string text;
  for (const auto& [name, outcome] : profile.passes) {
    if (outcome.status != analysis::PassOutcome::Status::failed) continue;
    text +=
        fmt::format("{} {}\n", console::styled(console::Style::red, fmt::format("The {} pass failed:", name)),
                    printable_lines(outcome.reason));
  }
  for (const Warning& warning : profile.quality.warnings)
    text += fmt::format("{} {}\n", console::styled(console::Style::yellow, "note:"),
                        printable_lines(warning.text));
  return text.empty() ? text : '\n' + text;
}

std::string side_caveats_text(std::string_view side, const analysis::Profile& profile) {
  const std::string caveats = profile_caveats_text(profile);
  return caveats.empty() ? "" : fmt::format("In the {}'s profile:\n{}\n\n", side, trim(caveats));
}

}  // namespace cppbench::report
