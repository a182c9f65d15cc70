#include "analysis/annotate/kept_code.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "analysis/annotate/source_text.h"
#include "support/interrupt.h"

namespace cppbench::analysis {
namespace {

// About half a million instructions.
constexpr std::uint64_t kMostKeptCodeBytes = 2 << 20;

class CodeKeeper {
 public:
  CodeKeeper(symbols::Symbolizer& symbolizer, const Profile& profile)
      : symbolizer_(symbolizer), profile_(profile), bodies_(symbolizer) {}

  KeptCode keep(const Evidence& evidence) && {
    kept_ = {.event = profile_.event, .event_is_time = profile_.event_is_time, .total = profile_.total};
    for (const FunctionProfile& function : profile_.functions) {
      const symbols::Function& listed = function.function;
      indices_.emplace(function.id, kept_.functions.size());
      kept_.functions.push_back(
          {listed.name, bodies_.number_file(listed.file), listed.line, true, function.figures.total.samples});
    }
    if (const auto& sampled = evidence.sampled) {
      for (const SampledStack& stack : sampled->samples)
        add_stack(stack, {stack.samples, sampled->per_run(stack.weight)});
    }
    if (evidence.simulated) add_simulated(*evidence.simulated);
    read_heaviest_bodies();
    kept_.sources = keep_sources(kept_, bodies_.files());
    return std::move(kept_);
  }

 private:
  struct SampledBody {
    KeptBody kept;
    double own_weight = 0;
    double weight_below = 0;
    double executions = 0;
  };
  using Call = std::pair<symbols::LocationId, symbols::FunctionId>;

  std::uint32_t index_of(symbols::FunctionId id) {
    const auto [entry, is_new] = indices_.try_emplace(id, kept_.functions.size());
    if (is_new) {
      const symbols::Function& function = symbolizer_.function(id);
      kept_.functions.push_back({function.name, bodies_.number_file(function.file), function.line});
    }
    return entry->second;
  }

  std::optional<symbols::CodeBodies::Place> place_of(symbols::LocationId location) {
    const auto [entry, is_new] = places_.try_emplace(location);
    if (is_new) entry->second = bodies_.place_of(location);
    if (entry->second && entry->second->body >= sampled_.size()) sampled_.resize(entry->second->body + 1);
    return entry->second;
  }

  void add_simulated(const SimulatedRun& run) {
    kept_.is_simulated = true;
    for (const auto& [location, cost] : run.instructions) {
      const auto place = place_of(location);
      if (!place) continue;
      sampled_[place->body].kept.simulated[place->address] += cost;
      sampled_[place->body].executions += cost.executions;
    }
  }

  void add_stack(const SampledStack& stack, SampleTally tally) {
    if (const auto leaf = place_of(stack.locations[0])) {
      sampled_[leaf->body].kept.samples[leaf->address] += tally;
      sampled_[leaf->body].own_weight += tally.weight;
    }
    // A call that recursion puts on the stack several times counts once.
    std::vector<Call> calls;
    for (std::size_t frame = 1; frame < stack.locations.size(); ++frame) {
      calls.emplace_back(stack.locations[frame], symbolizer_.functions_at(stack.locations[frame - 1])[0]);
    }
    std::sort(calls.begin(), calls.end());
    calls.erase(std::unique(calls.begin(), calls.end()), calls.end());
    for (const auto& [location, callee] : calls) {
      const auto place = place_of(location);
      if (!place) continue;
      sampled_[place->body].kept.calls[{place->address, index_of(callee)}] += tally;
      sampled_[place->body].weight_below += tally.weight;
    }
  }

  void read_heaviest_bodies() {
    std::vector<std::size_t> order(sampled_.size());
    std::iota(order.begin(), order.end(), 0);
    const auto weights = [&](std::size_t body) {
      return std::tuple(sampled_[body].own_weight, sampled_[body].weight_below, sampled_[body].executions);
    };
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return weights(a) > weights(b); });

    std::uint64_t room = kMostKeptCodeBytes;
    for (const std::size_t index : order) {
      throw_if_interrupted();
      if (bodies_.size_of(index) > room) {
        kept_.is_complete = false;
        continue;
      }
      room -= bodies_.size_of(index);
      KeptBody& body = kept_.bodies.emplace_back(std::move(sampled_[index].kept));
      body.code = bodies_.read(index);
      for (auto& context : body.code.contexts) context.function = index_of(context.function);
      for (auto& [address, function] : body.code.targets) function = index_of(function);
    }
  }

  symbols::Symbolizer& symbolizer_;
  const Profile& profile_;
  symbols::CodeBodies bodies_;
  KeptCode kept_;
  std::unordered_map<symbols::FunctionId, std::uint32_t> indices_;
  std::unordered_map<symbols::LocationId, std::optional<symbols::CodeBodies::Place>> places_;
  std::vector<SampledBody> sampled_;
};

}  // namespace

double KeptBody::own_weight() const {
  double weight = 0;
  for (const auto& [address, tally] : samples) weight += tally.weight;
  return weight;
}

double KeptBody::weight_with_calls() const {
  double weight = own_weight();
  for (const auto& [call, tally] : calls) weight += tally.weight;
  return weight;
}

KeptCode keep_code(symbols::Symbolizer& symbolizer, const Profile& profile, const Evidence& evidence) {
  return CodeKeeper(symbolizer, profile).keep(evidence);
}

}  // namespace cppbench::analysis
