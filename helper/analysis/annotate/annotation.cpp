#include "analysis/annotate/annotation.h"

#include <fmt/format.h>

#include <unordered_map>

#include "analysis/annotate/loops.h"
#include "analysis/annotate/source_text.h"
#include "support/warnings/symbols.h"

namespace cppbench::analysis {
namespace {

using symbols::CodeBody;

constexpr double kHotInstructionShare = 0.01;

class Annotator {
 public:
  Annotator(DecodedCode& code, std::uint32_t function)
      : decoded_(code), code_(code.kept()), function_(function), subject_(code_.functions[function]) {}

  Annotation annotate() && {
    result_ = {.function = subject_.name, .event = code_.event, .event_is_time = code_.event_is_time};
    result_.profile_total = code_.total;
    result_.is_simulated = code_.is_simulated;
    result_.definition = position(subject_.source, subject_.line);
    std::vector<Share> shares;
    for (const KeptBody& body : code_.bodies) {
      if (Share share = share_in(body); share.is_present) shares.push_back(std::move(share));
    }
    std::stable_sort(shares.begin(), shares.end(),
                     [](const Share& a, const Share& b) { return a.own.weight > b.own.weight; });
    for (const Share& share : shares) result_.total += share.own;
    for (const Share& share : shares) {
      // A small function can be inlined in hundreds of places, most of which never ran.
      if (share.was_sampled || result_.hosts.empty()) add_host(share);
    }
    add_own_text();
    add_warnings();
    return std::move(result_);
  }

 private:
  /// The function's part in one body.
  struct Share {
    const KeptBody* body = nullptr;
    std::vector<bool> contexts;  // those that are the function, or were inlined into it
    SampleTally own;
    bool is_present = false;
    bool was_sampled = false;
  };

  Share share_in(const KeptBody& body) const {
    Share share{&body};
    for (const CodeBody::Context& context : body.code.contexts) {
      share.contexts.push_back(context.function == function_ ||
                               (context.parent >= 0 && share.contexts[context.parent]));
    }
    if (std::find(share.contexts.begin(), share.contexts.end(), true) == share.contexts.end()) return share;
    const auto holds = [&](std::uint64_t address) {
      return share.contexts[span_holding(body.code, address).context];
    };
    for (const CodeBody::Span& span : body.code.spans) share.is_present |= share.contexts[span.context];
    for (const auto& [address, tally] : body.samples) {
      if (holds(address)) share.own += tally;
    }
    share.was_sampled =
        share.own.samples > 0 ||
        std::ranges::any_of(body.simulated, [&](const auto& entry) { return holds(entry.first); }) ||
        std::any_of(body.calls.begin(), body.calls.end(),
                    [&](const auto& call) { return holds(call.first.first); });
    return share;
  }

  void add_host(const Share& share) {
    const CodeBody& body = share.body->code;
    const std::uint32_t host = result_.hosts.size();
    result_.hosts.push_back({code_.functions[body.contexts[0].function].name, body.module, body.architecture,
                             body.contexts[0].function != function_, share.own.samples});
    contexts_.clear();
    const DecodedBody& decoded = decoded_.body(*share.body);
    std::map<std::size_t, std::optional<double>> trips;
    for (const Loop loop : code_.is_simulated ? decoded.stalls.loops() : std::vector<Loop>())
      trips[loop.last] = trips_of(decoded, loop);
    for (std::size_t index = 0; index < decoded.instructions.size(); ++index) {
      const symbols::Instruction& code = decoded.instructions[index];
      const CodeBody::Span span = span_holding(body, code.address);
      if (!share.contexts[span.context]) continue;
      Annotation::Instruction row{.code = code,
                                  .own = decoded.own[index],
                                  .host = host,
                                  .context = context(body, span.context),
                                  .position = position(span.file, span.line),
                                  .column = span.column,
                                  .own_line = own_line(body, span),
                                  .callees = callees(body, code, decoded.below[index]),
                                  .simulated = decoded.simulated[index],
                                  .trips = trips.contains(index) ? trips[index] : std::nullopt};
      if (is_stall_event() && result_.share(row.own) >= kHotInstructionShare) {
        if (const auto load = decoded.stalls.load_before(index))
          row.stalled_on = decoded.instructions[*load].address;
      }
      if (code.target && code.flow != symbols::Flow::call &&
          instruction_at(decoded.instructions, *code.target)) {
        const CodeBody::Span target = span_holding(body, *code.target);
        row.target = position(target.file, target.line);
      }
      add_to_lines(row);
      result_.instructions.push_back(std::move(row));
    }
  }

  /// A fault is reported at the very instruction that caused it.
  bool is_stall_event() const { return code_.event.find("faults") == std::string::npos; }

  std::uint32_t context(const CodeBody& body, std::int32_t index) {
    std::vector<std::int32_t> unlisted;
    for (std::int32_t at = index; at >= 0 && !contexts_.contains(at); at = body.contexts[at].parent)
      unlisted.push_back(at);
    for (auto at = unlisted.rbegin(); at != unlisted.rend(); ++at) {
      const CodeBody::Context& kept = body.contexts[*at];
      contexts_[*at] = result_.contexts.size();
      result_.contexts.push_back({code_.functions[kept.function].name,
                                  kept.parent >= 0 ? std::optional(contexts_[kept.parent]) : std::nullopt,
                                  position(kept.file, kept.line)});
    }
    return contexts_[index];
  }

  std::uint32_t own_line(const CodeBody& body, CodeBody::Span span) const {
    while (body.contexts[span.context].function != function_) {
      const CodeBody::Context& inlined = body.contexts[span.context];
      span = {.context = inlined.parent, .file = inlined.file, .line = inlined.line};
    }
    return span.file == subject_.source ? span.line : 0;
  }

  std::vector<Annotation::Callee> callees(const CodeBody& body, const symbols::Instruction& code,
                                          const std::map<std::uint32_t, SampleTally>& below) const {
    std::vector<Annotation::Callee> callees;
    callees.reserve(below.size());
    for (const auto& [callee, tally] : below) callees.push_back({code_.functions[callee].name, tally});
    std::stable_sort(callees.begin(), callees.end(),
                     [](const auto& a, const auto& b) { return a.below->weight > b.below->weight; });
    const auto named = code.target ? body.targets.find(*code.target) : body.targets.end();
    if (callees.empty() && named != body.targets.end()) {
      const bool leaves_frame = code.flow == symbols::Flow::call;
      callees.push_back(
          {code_.functions[named->second].name, leaves_frame ? std::optional(SampleTally{}) : std::nullopt});
    }
    return callees;
  }

  Annotation::Position position(std::int32_t file, std::uint32_t line) {
    if (file == CodeBody::kNone) return {};
    const auto [entry, is_new] = sources_.try_emplace(file, result_.sources.size());
    if (is_new) {
      using State = Annotation::Source::State;
      const KeptSource& kept = code_.sources[file];
      State state = kept.is_newer_than_binary ? State::newer_than_binary : State::same;
      if (kept.fingerprint.empty() || decoded_.has_changed(kept))
        state = kept.fingerprint.empty() ? State::missing : State::changed;
      result_.sources.push_back({kept.path, state});
      kept_sources_.push_back(&kept);
    }
    return {entry->second, line};
  }

  Annotation::Line& line_at(std::uint32_t source, std::uint32_t number) {
    const auto [entry, is_new] = result_.sources[source].lines.try_emplace(number);
    const auto& texts = kept_sources_[source]->lines;
    if (const auto text = texts.find(number); is_new && text != texts.end())
      entry->second.text = text->second;
    for (auto [remark, end] = kept_sources_[source]->remarks.equal_range(number); is_new && remark != end;
         ++remark)
      entry->second.remarks.push_back(remark->second);
    return entry->second;
  }

  /// In the function's own file an instruction counts once, at its own line, so that the lines add up.
  void add_to_lines(const Annotation::Instruction& row) {
    const auto charge = [&](Annotation::Line& line) {
      line.own += row.own;
      line.simulated += row.simulated;
      if (row.trips && row.simulated.executions > busiest_loops_[&line]) {
        busiest_loops_[&line] = row.simulated.executions;
        line.trips = row.trips;
      }
      for (const Annotation::Callee& callee : row.callees) line.below += callee.below.value_or(SampleTally{});
    };
    if (row.own_line != 0 && result_.definition.source)
      charge(line_at(*result_.definition.source, row.own_line));
    if (!row.position.source || row.position.line == 0) return;
    Annotation::Line& innermost = line_at(*row.position.source, row.position.line);
    if (row.position.source != result_.definition.source) charge(innermost);
  }

  /// Adds the lines that have no instructions, up to the closing brace.
  void add_own_text() {
    if (!result_.definition.source || subject_.line == 0) return;
    std::uint32_t last = subject_.line;
    for (const Annotation::Instruction& row : result_.instructions) {
      if (row.own_line - subject_.line < kLongestFunctionText) last = std::max(last, row.own_line);
    }
    const auto& texts = kept_sources_[*result_.definition.source]->lines;
    std::ptrdiff_t open_braces = 0;
    for (auto line = texts.lower_bound(subject_.line); line != texts.end(); ++line) {
      const auto& [number, text] = *line;
      if (number > last + (open_braces > 0 ? kClosingLines : 0)) break;
      line_at(*result_.definition.source, number);
      result_.last_line = number;
      open_braces += std::count(text.begin(), text.end(), '{') - std::count(text.begin(), text.end(), '}');
    }
  }

  void add_warnings() {
    using State = Annotation::Source::State;
    for (const Annotation::Source& source : result_.sources) {
      if (source.state == State::changed) {
        result_.warnings.push_back(warnings::kSourceChanged(source.file));
      } else if (source.state == State::newer_than_binary) {
        result_.warnings.push_back(warnings::kSourceNewerThanBinary(source.file));
      }
    }
    if (!result_.hosts.empty() && result_.sources.empty()) {
      result_.warnings.push_back(warnings::kNoLineInformation(result_.hosts[0].module));
    }
    if (!code_.is_complete) {
      result_.warnings.push_back(warnings::kOnlyHottestCode());
    }
  }

  DecodedCode& decoded_;
  const KeptCode& code_;
  std::uint32_t function_;
  const KeptFunction& subject_;
  Annotation result_;
  std::unordered_map<std::int32_t, std::uint32_t> sources_;
  std::vector<const KeptSource*> kept_sources_;
  std::unordered_map<const Annotation::Line*, double> busiest_loops_;  // their iterations
  std::unordered_map<std::int32_t, std::uint32_t> contexts_;           // of the host that is being added
};

}  // namespace

Annotation annotate(DecodedCode& code, std::uint32_t function) {
  return Annotator(code, function).annotate();
}

}  // namespace cppbench::analysis
