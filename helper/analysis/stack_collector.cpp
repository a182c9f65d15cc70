#include "analysis/stack_collector.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench::analysis {

std::uint32_t find_event(const std::vector<recording::EventType>& events, const std::string& wanted) {
  std::vector<std::string> names;
  names.reserve(events.size());
  for (const recording::EventType& event : events) names.push_back(event.name);
  auto found = std::find(names.begin(), names.end(), wanted);
  if (found == names.end()) {
    found = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
      return name.starts_with(wanted + ':') || name.starts_with(wanted + '/');
    });
  }
  if (found == names.end()) fail("the recording has no event '{}'. It has: {}", wanted, join(names, ", "));
  return static_cast<std::uint32_t>(found - names.begin());
}

StackCollector::StackCollector(symbols::Symbolizer& symbolizer, std::string event, StackChoice choice)
    : StackResolver(symbolizer), symbolizer_(symbolizer), wanted_event_(std::move(event)), choice_(choice) {}

void StackCollector::begin_rank(std::size_t rank) {
  rank_ = rank;
  if (rank >= observations_.ranks.size()) observations_.ranks.resize(rank + 1);
}

void StackCollector::facts(const recording::RecordingFacts& facts) {
  StackResolver::facts(facts);
  if (std::exchange(has_facts_, true)) {
    add_new_kinds(observations_.facts.notes, facts.notes);
    observations_.facts.has_waits &= facts.has_waits;
    return;
  }
  observations_.facts = facts;
  if (!wanted_event_.empty()) event_index_ = find_event(facts.events, wanted_event_);
  if (!facts.events.empty()) observations_.event = facts.events[event_index_];
}

void StackCollector::run_started() {
  StackResolver::run_started();
  ++runs_;
}

void StackCollector::sample(const recording::Sample& sample) {
  if (sample.event != event_index_) return;
  if (choice_.weighs_waits) holding_.add_computing(sample.at.time_ns, sample.weight);
  throw_if_interrupted();
  const symbols::ResolvedStack stack = resolve(sample.at, sample.stack);
  if (!is_measured(sample.phase, stack)) {
    ++observations_.unmeasured_samples;
    return;
  }
  SampledStack& entry = entry_for(observations_.samples, sample_index_, stack);
  ++entry.samples;
  entry.weight += sample.weight;
  if (!rank_) return;
  const auto index = static_cast<std::size_t>(&entry - observations_.samples.data());
  if (index == sample_owners_.size()) sample_owners_.push_back(owner_of_stack(stack.locations, symbolizer_));
  observations_.ranks[*rank_].add_sample(sample_owners_.at(index), sample.weight);
}

void StackCollector::system_call(const recording::SystemCall& call) {
  throw_if_interrupted();
  const symbols::ResolvedStack stack = resolve(call.at, call.stack);
  if (!is_measured(call.phase, stack) ||
      (rank_ && owner_of_stack(stack.locations, symbolizer_).is_mpis_own_thread())) {
    SystemCallTotal& total = unmeasured_calls_[std::string(call.name)];
    total.name = call.name;
    ++total.count;
    total.errors += call.failed ? 1 : 0;
    total.time_ns += static_cast<double>(call.duration_ns);
    return;
  }
  StackTally& entry = entry_for(observations_.system_calls, system_call_index_, stack, call.name);
  entry.system_call = call.name;
  ++entry.count;
  entry.errors += call.failed ? 1 : 0;
  entry.duration_ns += call.duration_ns;
}

void StackCollector::wait(const recording::Wait& wait) {
  const symbols::ResolvedStack stack = resolve(wait.at, wait.stack);
  if (!is_measured(wait.phase, stack)) return;
  if (rank_) {
    const StackOwner owner = owner_of_stack(stack.locations, symbolizer_);
    if (owner.is_mpis_own_thread()) return;  // it sleeps for most of the run, and holds up nobody
    observations_.ranks[*rank_].add_wait(owner, wait.duration_ns);
  }
  StackTally& entry = entry_for(observations_.waits, wait_index_, stack);
  ++entry.count;
  entry.duration_ns += wait.duration_ns;
  if (!choice_.weighs_waits) return;
  WaitKind kind = kind_of(stack);
  if (kind == WaitKind::on_its_own && wait.at.tid == wait.at.pid) kind = WaitKind::main_on_its_own;
  holding_.add_wait(&entry - observations_.waits.data(), kind, wait.at.time_ns, wait.duration_ns);
}

WaitKind StackCollector::kind_of(const symbols::ResolvedStack& wait) {
  for (const symbols::LocationId location : wait.locations) {
    for (const symbols::FunctionId id : symbolizer_.functions_at(location)) {
      const symbols::Function& function = symbolizer_.function(id);
      const WaitKind kind = wait_kind_of(function.name);
      if (function.origin != symbols::Origin::user && kind != WaitKind::for_a_thread) return kind;
    }
  }
  return WaitKind::for_a_thread;
}

void StackCollector::lost(std::uint64_t samples) { observations_.lost_samples += samples; }

void StackCollector::note(const Warning& warning) { observations_.facts.notes.push_back(warning); }

Observations StackCollector::finish() && {
  observations_.runs = std::max<std::uint64_t>(runs_, 1);
  for (auto& [name, total] : unmeasured_calls_) observations_.unmeasured_system_calls.push_back(total);
  const std::vector<std::uint64_t> holding = holding_.by_owner(observations_.waits.size());
  for (std::size_t i = 0; i < holding.size(); ++i) observations_.waits[i].holding_ns = holding[i];
  return std::move(observations_);
}

// Around main(), the loader's work is left out, but the user's static constructors and destructors are not:
// their calls are counted, and they must not look free.
bool StackCollector::is_measured(recording::Phase phase, const symbols::ResolvedStack& stack) {
  if (choice_.outside_main) {
    return (phase == recording::Phase::before_main || phase == recording::Phase::after_main) &&
           !is_probes_own_work(stack);
  }
  if (phase == recording::Phase::measured) return !is_probes_own_work(stack);
  if (phase == recording::Phase::excluded || choice_.is_of_case) return false;
  for (const symbols::LocationId location : stack.locations) {
    for (const symbols::FunctionId function : symbolizer_.functions_at(location))
      if (symbolizer_.function(function).origin == symbols::Origin::user) return true;
  }
  return false;
}

// The probe works inside some of the program's calls, such as fork. What it does there, with the C library
// and the kernel below it, is no part of the program. Its functions that only pass a call on lie outside its
// namespace.
bool StackCollector::is_probes_own_work(const symbols::ResolvedStack& stack) {
  for (const symbols::LocationId location : stack.locations) {
    const auto functions = symbolizer_.functions_at(location);
    for (auto inner = functions.rbegin(); inner != functions.rend(); ++inner) {
      const symbols::Function& function = symbolizer_.function(*inner);
      if (function.origin == symbols::Origin::system) continue;
      return function.origin == symbols::Origin::harness && function.name.starts_with("cppbench::probe::");
    }
  }
  return false;
}

template <typename Entry>
Entry& StackCollector::entry_for(std::vector<Entry>& entries, Index& index,
                                 const symbols::ResolvedStack& stack, std::string_view label) {
  key_.assign(label);
  key_ += stack.truncated ? '\1' : '\0';
  key_.append(reinterpret_cast<const char*>(stack.locations.data()), stack.locations.size_bytes());
  const auto [found, added] = index.try_emplace(key_, entries.size());
  if (added) entries.push_back({{stack.locations.begin(), stack.locations.end()}, stack.truncated});
  return entries[found->second];
}

}  // namespace cppbench::analysis
