// The rules that read what the user's code calls, and how often.

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/explain/holding_waits.h"
#include "analysis/findings/rules.h"
#include "analysis/heap/allocator_names.h"
#include "support/text.h"
#include "support/warnings/findings.h"

namespace cppbench::analysis {
namespace {

constexpr double kLargestSmallAllocation = 1024;
constexpr std::uint64_t kFewestSmallSystemCalls = 200;
// A longer call spends its time on its data, and fewer calls would not save it.
constexpr double kLongestSmallSystemCallNs = 10e3;
constexpr double kSmallestQuadraticSize = 100;

struct QuadraticForm {
  const char* formula;
  double size;
};

/// A large number is rarely the sum of 1 to n by chance. It is a square far more often, so then n must be
/// seen too.
std::optional<QuadraticForm> quadratic_form(double calls, double calls_of_caller,
                                            const std::set<double>& other_counts) {
  const double triangle = std::ceil(std::sqrt(2 * calls));
  const double side = std::ceil(std::sqrt(calls));
  std::optional<QuadraticForm> form;
  if (triangle * (triangle - 1) / 2 == calls) {
    form = {"n(n-1)/2", triangle};
  } else if (side * (side - 1) == calls && other_counts.contains(side)) {
    form = {"n(n-1)", side};
  } else if (side * side == calls && other_counts.contains(side)) {
    form = {"n²", side};
  } else if (std::abs(calls / (calls_of_caller * calls_of_caller / 2) - 1) < 0.02) {
    form = {"about n²/2", calls_of_caller};
  }
  return form && form->size >= kSmallestQuadraticSize ? form : std::nullopt;
}

}  // namespace

std::vector<Suspicion> small_allocations(const Measurements& measured) {
  const Profile& profile = measured.profile;
  if (!profile.heap) return {};
  // A block is often freed far from where it was allocated, so the allocator's time is shared out by the
  // counts.
  double allocator_ns = 0;
  const auto is_allocator = [&](symbols::FunctionId id) {
    return allocates_or_frees(measured.symbolizer.function(id).name);
  };
  for (const auto& [line, time_ns] : measured.time_through(is_allocator)) allocator_ns += time_ns;
  // A few large blocks may cause most of that time, so a small block is charged no more than any allocator
  // needs to allocate and free one.
  constexpr double kMostNsForASmallBlock = 200;
  const double each_ns = std::min(allocator_ns / profile.heap->total.allocations, kMostNsForASmallBlock);

  std::vector<Suspicion> suspicions;
  for (const auto& [function, file, line, cost] : profile.heap->lines) {
    if (profile.functions[function].category != Category::user ||
        cost.allocated_bytes >= kLargestSmallAllocation * cost.allocations)
      continue;
    suspicions.push_back(
        {{profile.functions[function].id, file, line},
         each_ns * cost.allocations,
         warnings::kSmallAllocations(format_quantity(cost.allocations),
                                     format_bytes(cost.allocated_bytes / cost.allocations))});
  }
  return suspicions;
}

std::vector<Suspicion> small_system_calls(const Measurements& measured) {
  const std::optional<Observations>& traced = measured.evidence.system_calls;
  if (!traced) return {};
  std::map<UserLine, std::map<std::string, std::uint64_t>> counts;
  for (const StackTally& tally : traced->system_calls)
    if (const auto line = measured.user_line_of(tally.locations))
      counts[*line][tally.system_call] += tally.count;
  std::set<std::string> names;
  for (const SystemCallTotal& total : measured.profile.system_calls->by_call) names.insert(total.name);
  // The C library's function holds the call's name, but for a suffix as in openat.
  const auto is_wrapper = [&](symbols::FunctionId id) {
    const symbols::Function& function = measured.symbolizer.function(id);
    return function.origin == symbols::Origin::system &&
           std::ranges::any_of(names, [&](const std::string& name) {
             return function.name.find(name.ends_with("at") && name.size() > 5
                                           ? name.substr(0, name.size() - 2)
                                           : name) != std::string::npos;
           });
  };

  std::vector<Suspicion> suspicions;
  for (const auto& [line, time_ns] : measured.time_through(is_wrapper)) {
    if (!counts.contains(line)) continue;
    const auto& [name, count] =
        *std::ranges::max_element(counts[line], {}, [](const auto& entry) { return entry.second; });
    const double each_ns = time_ns / traced->per_run(count);
    // Those of a lock or a sleep carry no data.
    const bool only_waits = starts_with_any(name, {"futex", "sched_", "clock_nanosleep", "nanosleep"});
    if (count >= kFewestSmallSystemCalls && each_ns <= kLongestSmallSystemCallNs && !only_waits)
      suspicions.push_back({line, time_ns,
                            warnings::kSmallSystemCalls(format_quantity(traced->per_run(count)), name,
                                                        format_duration(each_ns))});
  }
  return suspicions;
}

std::vector<Suspicion> contended_locks(const Measurements& measured) {
  // Tracing system calls would itself make threads queue.
  const Observations& sampled = *measured.evidence.sampled;
  const auto is_lock = [&](symbols::FunctionId id) {
    const symbols::Function& function = measured.symbolizer.function(id);
    return function.origin != symbols::Origin::user && wait_kind_of(function.name) == WaitKind::for_a_lock;
  };
  std::map<UserLine, double> waited;
  for (const StackTally& wait : sampled.waits) {
    if (const auto line = measured.passes_through(wait.locations, is_lock)
                              ? measured.user_line_of(wait.locations)
                              : std::nullopt)
      waited[*line] += sampled.per_run(wait.duration_ns);
  }
  std::vector<Suspicion> suspicions;
  suspicions.reserve(waited.size());
  for (const auto& [line, wait_ns] : waited)
    suspicions.push_back({line, wait_ns, warnings::kContendedLock(format_duration(wait_ns))});
  return suspicions;
}

std::vector<Suspicion> quadratic_calls(const Measurements& measured) {
  const Profile& profile = measured.profile;
  std::set<double> counts;
  for (const FunctionProfile& function : profile.functions) counts.insert(function.figures.calls.value_or(0));

  std::vector<Suspicion> suspicions;
  for (const CallEdge& edge : profile.edges) {
    const FunctionProfile& caller = profile.functions[edge.caller];
    const FunctionProfile& callee = profile.functions[edge.callee];
    if (!edge.calls || callee.category != Category::user || edge.total.weight < measured.least_at_stake_ns)
      continue;
    const auto form = quadratic_form(*edge.calls, caller.figures.calls.value_or(0), counts);
    // What a function that is called so often calls in turn is no second finding.
    if (!form || caller.figures.calls >= *edge.calls) continue;
    const auto line = heaviest_line(
        measured.time_through([&](symbols::FunctionId id) { return id == callee.id; },
                              caller.category == Category::user ? std::optional(caller.id) : std::nullopt));
    if (line) {
      suspicions.push_back({*line, edge.total.weight,
                            warnings::kQuadraticCalls(callee.function.name, format_quantity(*edge.calls),
                                                      form->formula, format_quantity(form->size))});
    }
  }
  return suspicions;
}

}  // namespace cppbench::analysis
