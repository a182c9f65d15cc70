#include "analysis/heap/heap_stacks.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "support/interrupt.h"
#include "support/warnings/heap.h"
#include "symbols/heap/interception.h"
#include "symbols/stack_resolver.h"

namespace cppbench::analysis {
namespace {

HeapCost cost_of_site(const recording::HeapSite& site) {
  const auto amount = [](std::uint64_t whole) { return static_cast<double>(whole); };
  if (site.is_mapped) return {.mapped_bytes = amount(site.peak_bytes)};
  return {amount(site.allocations), amount(site.bytes), amount(site.peak_bytes), amount(site.leaked_bytes),
          amount(site.short_lived)};
}

/// The buffers of streams and the tables of ended threads are no leaks. The probe asks the C library which
/// blocks it keeps for itself, but only a shared glibc can answer.
bool keeps_its_blocks(std::string_view function) {
  return function.ends_with("_IO_file_doallocate") || function == "__smakebuf" ||
         function.ends_with("_dl_allocate_tls");
}

class HeapResolver {
 public:
  HeapResolver(const recording::Heap& heap, symbols::Symbolizer& symbolizer)
      : symbolizer_(symbolizer), resolver_(symbolizer) {
    for (const recording::Mapping& mapping : heap.mappings) resolver_.mapped({}, mapping);
  }

  HeapStack resolve(std::vector<std::uint64_t> addresses, const HeapCost& cost) {
    // The hook's own frames lie between the allocator and its caller.
    const auto caller = std::find_if_not(addresses.begin() + 1, addresses.end(),
                                         [&](std::uint64_t address) { return is_in_hook(address); });
    addresses.erase(addresses.begin() + 1, caller);
    const symbols::ResolvedStack resolved = resolver_.resolve({}, {.addresses = addresses});
    HeapStack stack{.truncated = resolved.truncated, .cost = cost};
    charge(resolved.locations, stack);
    return stack;
  }

 private:
  enum class Role : std::uint8_t { user, sourceless_user, library, allocator, keeper };

  struct Place {
    std::size_t frame = 0;
    symbols::FunctionId function = 0;
  };

  bool is_in_hook(std::uint64_t address) {
    const auto [known, is_new] = in_hook_.try_emplace(address);
    if (is_new) {
      const symbols::LocationId location = resolver_.resolve({}, {.addresses = {&address, 1}}).locations[0];
      const std::string& name = symbolizer_.function(symbolizer_.functions_at(location)[0]).name;
      known->second = name.starts_with("cppbench::probe::heap::") || name.starts_with("cppbench_heap_");
    }
    return known->second;
  }

  Role role_of(symbols::FunctionId id) {
    const auto [known, is_new] = roles_.try_emplace(id, Role::library);
    if (!is_new) return known->second;
    const symbols::Function& function = symbolizer_.function(id);
    if (function.origin == symbols::Origin::user)
      known->second = function.file.empty() ? Role::sourceless_user : Role::user;
    if (symbols::is_allocator_function(function.name)) known->second = Role::allocator;
    if (keeps_its_blocks(function.name)) known->second = Role::keeper;
    return known->second;
  }

  // A replaced operator new is the user's code, and so is what it calls, but its caller is who allocates.
  void charge(std::span<const symbols::LocationId> locations, HeapStack& stack) {
    std::optional<Place> caller;
    std::optional<Place> user;
    std::optional<Place> sourceless;  // a prebuilt library, unless nothing on the stack has a source
    for (std::size_t frame = 1; frame < locations.size(); ++frame) {
      const std::span<const symbols::FunctionId> functions = symbolizer_.functions_at(locations[frame]);
      for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
        const Role role = role_of(*function);
        if (role == Role::allocator) {
          caller = user = sourceless = std::nullopt;
          continue;
        }
        if (!caller) caller = {frame, *function};
        if (!user && role == Role::user) user = {frame, *function};
        if (!sourceless && role == Role::sourceless_user) sourceless = {frame, *function};
        if (role == Role::keeper) stack.cost.leaked_bytes = 0;
      }
    }
    if (!user) user = sourceless;
    const Place charged =
        user.value_or(caller.value_or(Place{0, symbolizer_.functions_at(locations[0]).back()}));
    stack.locations.assign(locations.begin() + static_cast<std::ptrdiff_t>(charged.frame), locations.end());
    stack.charged = charged.function;
    // What a system library takes to prepare itself is no leak.
    if (!user && !stack.truncated) stack.cost.leaked_bytes = 0;
  }

  symbols::Symbolizer& symbolizer_;
  symbols::StackResolver resolver_;
  std::unordered_map<std::uint64_t, bool> in_hook_;
  std::unordered_map<symbols::FunctionId, Role> roles_;
};

void keep_higher_peak(const HeapFigure& peak, recording::LiveBytes HeapProfile::*over_time,
                      HeapObservations& sum, HeapObservations& more) {
  const auto height = [&](const HeapObservations& heap) {
    double bytes = 0;
    for (const HeapStack& stack : heap.stacks) bytes += stack.cost.*peak.member;
    return bytes;
  };
  const bool is_higher = height(more) > height(sum);
  if (is_higher) sum.profile.*over_time = std::move(more.profile.*over_time);
  for (HeapStack& stack : (is_higher ? sum : more).stacks) stack.cost.*peak.member = 0;
}

void add_size_classes(const std::vector<recording::SizeClass>& more, std::vector<recording::SizeClass>& sum) {
  for (const recording::SizeClass& added : more) {
    auto place = std::ranges::lower_bound(sum, added.up_to_bytes, {}, &recording::SizeClass::up_to_bytes);
    if (place == sum.end() || place->up_to_bytes != added.up_to_bytes)
      place = sum.insert(place, recording::SizeClass{added.up_to_bytes});
    place->allocations += added.allocations;
    place->bytes += added.bytes;
  }
}

}  // namespace

HeapObservations resolve_heap(const recording::Heap& heap, symbols::Symbolizer& symbolizer) {
  HeapObservations observations{.profile = {.in_regions = heap.in_regions,
                                            .sizes = heap.sizes,
                                            .over_time = heap.over_time,
                                            .mapped_over_time = heap.mapped_over_time}};
  HeapResolver resolver(heap, symbolizer);
  double allocations = 0;
  double cut_short = 0;
  for (const recording::HeapSite& site : heap.sites) {
    throw_if_interrupted();
    const HeapCost cost = cost_of_site(site);
    if (cost == HeapCost{}) continue;
    observations.stacks.push_back(resolver.resolve(site.addresses, cost));
    allocations += cost.allocations;
    if (observations.stacks.back().truncated) cut_short += cost.allocations;
  }
  if (heap.stacks_shortened) observations.notes.push_back(warnings::kHeapStacksShortened());
  if (100 * cut_short > allocations)
    observations.notes.push_back(warnings::kHeapStacksCutShort(100 * cut_short / allocations));
  return observations;
}

HeapObservations sum_of_ranks(HeapObservations sum, HeapObservations more) {
  keep_higher_peak(kPeakBytes, &HeapProfile::over_time, sum, more);
  keep_higher_peak(kMappedBytes, &HeapProfile::mapped_over_time, sum, more);
  add_size_classes(more.profile.sizes, sum.profile.sizes);
  add_new_kinds(sum.notes, more.notes);
  // Equal stacks become one, so that memory does not follow the number of ranks.
  std::map<std::tuple<std::vector<symbols::LocationId>, bool, symbols::FunctionId>, HeapCost> costs;
  for (HeapObservations* heap : {&sum, &more}) {
    for (HeapStack& stack : std::exchange(heap->stacks, {}))
      costs[{std::move(stack.locations), stack.truncated, stack.charged}] += stack.cost;
  }
  for (const auto& [key, cost] : costs) sum.stacks.push_back({get<0>(key), get<1>(key), get<2>(key), cost});
  return sum;
}

void take_peak_from(HeapObservations single, HeapObservations& many) {
  for (const HeapFigure& figure : kHeapFigures) {
    for (HeapStack& stack : (figure.is_of_a_moment ? many : single).stacks) stack.cost.*figure.member = 0;
  }
  std::copy_if(single.stacks.begin(), single.stacks.end(), std::back_inserter(many.stacks),
               [](const HeapStack& stack) { return stack.cost != HeapCost{}; });
  many.profile.over_time = std::move(single.profile.over_time);
  many.profile.mapped_over_time = std::move(single.profile.mapped_over_time);
}

}  // namespace cppbench::analysis
