#include "report/annotate/annotation_text.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <set>

#include "report/fit_name.h"
#include "report/simulated.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

using analysis::Annotation;
using analysis::SampleTally;

std::string with_tabs_expanded(std::string_view text) {
  std::string expanded;
  for (const char letter : text)
    expanded.append(letter == '\t' ? 4 - expanded.size() % 4 : 1, letter == '\t' ? ' ' : letter);
  return printable(expanded);
}

class AnnotationText {
 public:
  AnnotationText(const Annotation& annotation, bool whole, std::size_t width)
      : annotation_(annotation), rows_(annotation.instructions), width_(std::max<std::size_t>(width, 100)) {
    choose_rows(whole);
    for (const Annotation::Instruction& row : rows_) {
      address_digits_ = std::max(address_digits_, fmt::formatted_size("{:x}", row.code.address));
    }
  }

  std::string compose(AnnotationView view) && {
    add_headline();
    if (view == AnnotationView::source) {
      add_source();
    } else {
      add_assembly(view == AnnotationView::mixed && !annotation_.sources.empty());
    }
    return std::move(text_);
  }

 private:
  using Style = console::Style;

  static constexpr std::size_t kLongestWholeListing = 200;
  static constexpr std::size_t kSurroundingRows = 8;
  static constexpr int kBarColumns = 8;
  static constexpr std::size_t kHeatColumns = 25;
  static constexpr std::size_t kAssemblyColumns = 44;

  void choose_rows(bool whole) {
    is_shown_.assign(rows_.size(), whole || rows_.size() <= kLongestWholeListing);
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const bool stands_in_for_samples =
          annotation_.total.samples == 0 && rows_[index].simulated.executions > 0;
      if (rows_[index].own.samples == 0 && below(rows_[index]).samples == 0 && !stands_in_for_samples)
        continue;
      std::fill(is_shown_.begin() + (index - std::min(index, kSurroundingRows)),
                is_shown_.begin() + std::min(index + kSurroundingRows + 1, rows_.size()), true);
    }
  }

  static SampleTally below(const Annotation::Instruction& row) {
    SampleTally sum;
    for (const Annotation::Callee& callee : row.callees) sum += callee.below.value_or(SampleTally{});
    return sum;
  }

  std::string weight(const SampleTally& tally) const {
    if (annotation_.event_is_time) return format_duration(tally.weight);
    return fmt::format("{} {}", format_count(std::llround(tally.weight)), printable(annotation_.event));
  }

  std::string cost(const SampleTally& tally) const {
    return fmt::format("{}, {:.1f}% of the profile", weight(tally), 100 * annotation_.profile_share(tally));
  }

  std::string place(const Annotation::Position& position) const {
    if (!position.source || position.line == 0) return "";
    return printable(short_place(annotation_.sources[*position.source].file, position.line));
  }

  std::string name(const std::string& function) const { return fit_name(printable(function), width_ / 3); }

  std::string heat(const SampleTally& tally) const {
    constexpr std::array<const char*, 8> kEighths{"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    if (tally.samples == 0) return std::string(kHeatColumns, ' ');
    const double share = annotation_.share(tally);
    const int eighths = std::max(1, static_cast<int>(std::lround(share * 8 * kBarColumns)));
    std::string bar;
    for (int left = eighths; left > 0; left -= 8) bar += kEighths[std::min(left, 8) - 1];
    bar.append(kBarColumns - (eighths + 7) / 8, ' ');
    const Style style = share >= 0.2 ? Style::red : share >= 0.05 ? Style::yellow : Style::green;
    return console::styled(style,
                           fmt::format("{:5.1f}% {:>8} {} ", 100 * share, format_count(tally.samples), bar));
  }

  void add_line(std::string line) {
    line.erase(line.find_last_not_of(' ') + 1);
    text_ += line + '\n';
  }

  void add_headline() {
    add_line(console::styled(Style::bold, printable(annotation_.function)));
    if (const auto& source = annotation_.definition.source) {
      add_line(
          fmt::format("{}:{}", printable(annotation_.sources[*source].file), annotation_.definition.line));
    }
    add_line(fmt::format("{} in its own and inlined code: {}",
                         counted_noun(annotation_.total.samples, "sample"), cost(annotation_.total)));
    if (annotation_.is_simulated) add_line(console::styled(Style::yellow, "[ ] " + simulation_label()));
  }

  static std::string simulated(const recording::SimulatedCost& cost, std::optional<double> trips,
                               std::string_view executions) {
    if (cost.executions == 0) return "";
    const std::string loop = trips ? fmt::format("; {} trips a loop", format_quantity(*trips)) : "";
    return console::styled(Style::yellow, fmt::format("[{}{}]", simulated_phrase(cost, executions), loop));
  }

  void add_remarks(const Annotation::Line& line, std::size_t indent) {
    if (!remarked_.insert(&line).second) return;
    for (const std::string& remark : line.remarks)
      add_line(std::string(indent, ' ') + console::styled(Style::green, "compiler: " + printable(remark)));
  }

  void add_heading(std::string_view title, std::string_view columns) {
    add_line("");
    add_line(console::styled(Style::bold, title));
    add_line(console::styled(Style::dim, fmt::format("{:<{}}{}", " share  samples", kHeatColumns, columns)));
  }

  void add_source() {
    const auto& own = annotation_.definition.source;
    for (std::uint32_t index = 0; index < annotation_.sources.size(); ++index) {
      const Annotation::Source& source = annotation_.sources[index];
      const bool is_missing = source.state == Annotation::Source::State::missing;
      const std::string title = printable(source.file) + (own && own != index ? ", inlined above" : "") +
                                (is_missing ? " (not found)" : "");
      std::uint32_t previous = 0;
      for (const auto& [number, line] : source.lines) {
        const bool is_own = own == index && is_own_line(number);
        if (!is_own && line.own.samples == 0 && line.below.samples == 0 && line.remarks.empty()) continue;
        if (previous == 0) add_heading(title, " line");
        if (previous != 0 && number != previous + 1) add_line(std::string(kHeatColumns + 4, ' ') + "⋮");
        previous = number;
        const std::string calls =
            line.below.samples ? console::styled(Style::cyan, "  ← calls: " + cost(line.below)) : "";
        add_line(fmt::format("{}{:5}  {}{}  {}", heat(line.own), number,
                             with_tabs_expanded(line.text.value_or("")), calls,
                             simulated(line.simulated, line.trips, " instructions")));
        add_remarks(line, kHeatColumns + 7);
      }
    }
  }

  /// The own file also holds the lines of functions that were inlined from elsewhere in it.
  bool is_own_line(std::uint32_t number) const {
    return number >= annotation_.definition.line && number <= annotation_.last_line;
  }

  void add_assembly(bool with_source) {
    std::optional<std::size_t> previous;
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const Annotation::Instruction& row = rows_[index];
      if (index == 0 || rows_[index - 1].host != row.host) {
        add_host_heading(annotation_.hosts[row.host]);
        previous.reset();
      }
      if (!is_shown_[index]) {
        if (!previous && index != 0 && rows_[index - 1].host == row.host) continue;
        add_line(std::string(kHeatColumns, ' ') +
                 console::styled(Style::dim, "⋮ no samples; --all shows these"));
        previous.reset();
        continue;
      }
      const bool follows =
          previous && rows_[*previous].code.address + rows_[*previous].code.size == row.code.address;
      if (previous && !follows) add_line(std::string(kHeatColumns, ' ') + console::styled(Style::dim, "⋮"));
      if (with_source && (!follows || !is_same_line(rows_[*previous], row))) add_source_line(row);
      if (row.position.source && row.position.line != 0)
        add_remarks(annotation_.sources[*row.position.source].lines.at(row.position.line), kHeatColumns);
      add_instruction(row, !with_source);
      previous = index;
    }
  }

  void add_host_heading(const Annotation::Host& host) {
    const std::string where =
        host.inlined ? "Inlined into " + fit_name(printable(host.function), width_ - 50) + ", in " : "In ";
    add_heading(fmt::format("{}{}: {}", where, printable(host.module), counted_noun(host.samples, "sample")),
                "");
  }

  static bool is_same_line(const Annotation::Instruction& a, const Annotation::Instruction& b) {
    return a.context == b.context && a.position.source == b.position.source &&
           a.position.line == b.position.line;
  }

  /// The inlined functions from the annotated one inwards, with the middle of a long chain left out.
  std::string inlined_chain(const Annotation::Instruction& row) const {
    std::vector<std::string> chain;
    const Annotation::Context* context = &annotation_.contexts[row.context];
    for (; context->parent && context->function != annotation_.function;
         context = &annotation_.contexts[*context->parent]) {
      chain.insert(chain.begin(), name(context->function));
    }
    if (chain.size() > 3) chain = {chain.front(), "…", chain.back()};
    if (chain.empty()) return "";
    return fmt::format("in {}{}", join(chain, " › "),
                       row.own_line ? fmt::format(", from line {}", row.own_line) : "");
  }

  void add_source_line(const Annotation::Instruction& row) {
    std::string line = console::styled(Style::dim, "no source line");
    if (row.position.source && row.position.line != 0) {
      const auto& text = annotation_.sources[*row.position.source].lines.at(row.position.line).text;
      line = console::styled(Style::cyan, place(row.position)) + "  " +
             console::styled(Style::bold, with_tabs_expanded(trim(text ? *text : std::string_view())));
    }
    if (const std::string chain = inlined_chain(row); !chain.empty())
      line += "  " + console::styled(Style::dim, chain);
    add_line(std::string(kHeatColumns, ' ') + line);
  }

  void add_instruction(const Annotation::Instruction& row, bool with_place) {
    std::vector<std::string> notes;
    if (const std::string where = place(row.position); with_place && !where.empty()) {
      notes.push_back(
          console::styled(Style::dim, row.column ? fmt::format("{}:{}", where, row.column) : where));
    }
    if (row.simulated.executions > 0) notes.push_back(simulated(row.simulated, row.trips, "×"));
    if (row.stalled_on)
      notes.push_back(console::styled(Style::red, fmt::format("waits on the load at {:x}", *row.stalled_on)));
    if (row.target && row.target->line != 0) {
      notes.push_back((*row.code.target <= row.code.address ? "↑ " : "↓ ") + place(*row.target));
    }
    constexpr std::size_t kMostCallees = 3;
    for (std::size_t index = 0; index < std::min(row.callees.size(), kMostCallees); ++index) {
      const Annotation::Callee& callee = row.callees[index];
      const std::string spent = callee.below && callee.below->samples > 0 ? ": " + cost(*callee.below) : "";
      notes.push_back(console::styled(Style::cyan, "→ " + name(callee.function) + spent));
    }
    if (row.callees.size() > kMostCallees)
      notes.push_back(fmt::format("and {} more", row.callees.size() - kMostCallees));
    if (const std::string chain = inlined_chain(row); with_place && !chain.empty()) {
      notes.push_back(console::styled(Style::dim, chain));
    }
    add_line(fmt::format("{}  {:>{}x}  {:<{}} {}", heat(row.own), row.code.address, address_digits_,
                         fmt::format("{:<7} {}", row.code.mnemonic, row.code.operands), kAssemblyColumns,
                         join(notes, "  ")));
  }

  const Annotation& annotation_;
  const std::vector<Annotation::Instruction>& rows_;
  std::size_t width_;
  std::size_t address_digits_ = 0;
  std::vector<bool> is_shown_;
  std::set<const Annotation::Line*> remarked_;
  std::string text_;
};

}  // namespace

std::string annotation_to_text(const Annotation& annotation, AnnotationView view, bool whole,
                               std::size_t width) {
  return AnnotationText(annotation, whole, width).compose(view);
}

}  // namespace cppbench::report
