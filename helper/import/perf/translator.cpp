#include "import/perf/translator.h"

#include <sys/mman.h>

#include <algorithm>
#include <ctime>

#include "import/perf/kernel.h"
#include "recording/platform.h"
#include "support/text.h"

namespace cppbench::import {
namespace {

constexpr std::uint16_t kMappingHasBuildId = 1 << 14;
/// simpleperf's bit among a mapping's protections, for code that Android's runtime compiled.
constexpr std::uint32_t kMappingIsCompiledJava = 0x4000;

/// On a processor with several kinds of core, perf records cycles as cpu_core/cycles/ and cpu_atom/cycles/.
std::string name_on_all_cores(const std::string& name) {
  const std::size_t first = name.find('/');
  const std::size_t last = name.rfind('/');
  if (!name.starts_with("cpu_") || first == last) return name;
  const std::string modifiers = name.substr(last + 1);
  return name.substr(first + 1, last - first - 1) + (modifiers.empty() ? "" : ':' + modifiers);
}

bool is_software(const perf_event_attr& attributes, std::uint64_t config) {
  return attributes.type == PERF_TYPE_SOFTWARE && attributes.config == config;
}

bool samples_every_switch(const PerfEvent& event) {
  const perf_event_attr& attributes = event.attributes;
  return (is_software(attributes, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
          event.name.starts_with("sched:sched_switch")) &&
         !attributes.freq && attributes.sample_period == 1 &&
         (attributes.sample_type & PERF_SAMPLE_CALLCHAIN) != 0;
}

bool in_kernel_mode(std::uint16_t misc) {
  return (misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
}

// Removes the context markers. Returns the number of frames in the kernel.
std::size_t strip_markers(std::vector<std::uint64_t>& chain, bool in_kernel) {
  std::size_t kernel_frames = 0;
  std::size_t kept = 0;
  for (const std::uint64_t entry : chain) {
    if (entry >= PERF_CONTEXT_MAX) {
      in_kernel = entry == PERF_CONTEXT_KERNEL;
    } else if (entry != 0) {
      chain[kept++] = entry;
      if (in_kernel) kernel_frames = kept;
    }
  }
  chain.resize(kept);
  return kernel_frames;
}

recording::Stack stack_of(PerfSample& sample, bool in_kernel) {
  std::vector<std::uint64_t>& chain = sample.call_chain;
  std::size_t kernel_frames = strip_markers(chain, in_kernel);
  if (in_kernel && kernel_frames == 0) {
    chain.insert(chain.begin(), sample.address);
    kernel_frames = 1;
  }
  if (sample.registers && !sample.stack_memory.empty() && chain.size() <= kernel_frames + 1) {
    return {.addresses = std::span(chain).first(kernel_frames),
            .registers = &*sample.registers,
            .memory = sample.stack_memory,
            .in_kernel = in_kernel};
  }
  // With precise events the chain starts a little after the sampled instruction.
  chain.resize(std::max<std::size_t>(chain.size(), 1));
  if (sample.address != 0) chain.front() = sample.address;
  return {.addresses = chain, .in_kernel = in_kernel};
}

}  // namespace

PerfTranslator::PerfTranslator(const PerfHeader& header, recording::EventSink& sink)
    : header_(header), sink_(sink), running_kernel_(is_running_kernel(header)) {
  sink_.facts(list_events());
  for (const recording::EmbeddedSymbols& symbols : header_.symbols) sink_.symbols(symbols);
  if (running_kernel_) sink_.image("[vdso]", recording::running_vdso());
}

recording::RecordingFacts PerfTranslator::list_events() {
  recording::RecordingFacts facts{.architecture = header_.architecture,
                                  .sampler = header_.from_simpleperf ? "simpleperf" : "perf"};
  bool has_switches = false;
  for (const PerfEvent& event : header_.events) {
    const perf_event_attr& attributes = event.attributes;
    has_switches |= attributes.context_switch != 0;
    facts.monotonic_clock = attributes.use_clockid && attributes.clockid == CLOCK_MONOTONIC;
    if (samples_every_switch(event)) switch_event_ = listed_as_.size();
    listed_as_.emplace_back();
    if (is_software(attributes, PERF_COUNT_SW_DUMMY)) continue;
    samples_kernel_ |= !attributes.exclude_kernel;
    const std::string name = name_on_all_cores(event.name);
    const auto same = std::find_if(facts.events.begin(), facts.events.end(), [&](const auto& listed) {
      return name != event.name && listed.name == name;
    });
    listed_as_.back() = same - facts.events.begin();
    if (same != facts.events.end()) continue;
    const bool is_clock =
        is_software(attributes, PERF_COUNT_SW_CPU_CLOCK) || is_software(attributes, PERF_COUNT_SW_TASK_CLOCK);
    const bool has_weights = (attributes.sample_type & PERF_SAMPLE_PERIOD) != 0 || !attributes.freq;
    facts.events.push_back({name, is_clock && has_weights});
  }
  if (facts.events.empty()) fail("it has no event that was sampled");
  if (!has_switches) switch_event_.reset();
  facts.has_waits = switch_event_.has_value();
  facts.samples_kernel = samples_kernel_;
  return facts;
}

void PerfTranslator::translate(const PerfRecord& record, std::size_t event, recording::Moment at) {
  ByteReader reader(record.body, "a record");
  switch (record.type) {
    case PERF_RECORD_SAMPLE:
      return sample(record, event, at);
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      return mapping(record, at);
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      return switched(record, at);
    case PERF_RECORD_COMM:
      at.pid = reader.read<std::int32_t>();
      at.tid = reader.read<std::int32_t>();
      if ((record.misc & PERF_RECORD_MISC_COMM_EXEC) != 0) sink_.executed(at);
      return sink_.thread_named(at, reader.c_string());
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT: {
      const auto [pid, parent_pid, tid, parent_tid] = reader.read<std::array<std::int32_t, 4>>();
      at = {at.time_ns, pid, tid, at.cpu};
      if (record.type == PERF_RECORD_FORK) {
        waits_.thread_started(tid);
        return sink_.forked(at, parent_pid, parent_tid);
      }
      waits_.thread_ended(tid);
      return sink_.thread_ended(at);
    }
    case PERF_RECORD_LOST:
      lost_records_ += reader.read<std::array<std::uint64_t, 2>>()[1];
      return;
    case PERF_RECORD_LOST_SAMPLES:
      lost_samples_ += reader.u64();
      return;
    default:
      return;
  }
}

// perf closes a file with each event's total of lost samples, which repeats the losses reported on the way.
// simpleperf has such a total in its header.
void PerfTranslator::finish(std::uint64_t end_ns) {
  waits_.end_all(end_ns, sink_);
  sink_.lost(std::max({lost_records_, lost_samples_, header_.lost_samples}));
}

void PerfTranslator::sample(const PerfRecord& record, std::size_t event, const recording::Moment& at) {
  const perf_event_attr& attributes = header_.events[event].attributes;
  PerfSample parsed = parse_sample(record.body, attributes, header_.architecture);
  const recording::Sample sample{.at = at, .stack = stack_of(parsed, in_kernel_mode(record.misc))};
  if (event == switch_event_) waits_.begin(at, sample.stack);

  // Each tool's own report is the reference: perf weighs the sampled event by its counter too, if it has one.
  const bool by_period =
      header_.from_simpleperf || parsed.counters.empty() || parsed.counters.front().id == 0;
  if (by_period) weigh(sample, event, parsed.period);
  for (const PerfSample::Counter& counter : parsed.counters) {
    const auto counted = header_.event_of_id.find(counter.id);
    if (counted == header_.event_of_id.end() || (by_period && counted->second == event)) continue;
    std::uint64_t& last = counter_values_[{counter.id, attributes.inherit ? at.tid : 0}];
    if (counter.value > last) weigh(sample, counted->second, counter.value - last);
    last = counter.value;
  }
}

void PerfTranslator::weigh(recording::Sample sample, std::size_t event, std::uint64_t weight) {
  if (event >= listed_as_.size() || !listed_as_[event]) return;
  sample.event = *listed_as_[event];
  sample.weight = weight;
  sink_.sample(sample);
}

void PerfTranslator::mapping(const PerfRecord& record, recording::Moment at) {
  ByteReader reader(record.body, "a mapping");
  at.pid = reader.read<std::int32_t>();
  at.tid = reader.read<std::int32_t>();
  recording::Mapping mapping{.start = reader.u64()};
  mapping.end = mapping.start + std::min(reader.u64(), ~mapping.start);
  mapping.file_offset = reader.u64();
  bool executable = (record.misc & PERF_RECORD_MISC_MMAP_DATA) == 0;
  std::uint32_t protections = 0;
  if (record.type == PERF_RECORD_MMAP2) {
    const std::string_view identity = reader.take(24);
    if ((record.misc & kMappingHasBuildId) != 0)
      mapping.build_id = to_hex(identity.substr(4, static_cast<std::uint8_t>(identity.front())));
    protections = reader.u32();
    executable = (protections & PROT_EXEC) != 0 || in_kernel_mode(record.misc);
    reader.u32();
  }
  const std::string_view path = reader.c_string();
  mapping.path = path;
  if (header_.from_simpleperf && (protections & kMappingIsCompiledJava) != 0)
    return compiled_java(at, mapping);
  // Interpreted Java runs from files that are mapped as data.
  const auto has_symbols = [&](const recording::EmbeddedSymbols& file) { return file.path == path; };
  if (!executable &&
      (path.ends_with(".so") || std::none_of(header_.symbols.begin(), header_.symbols.end(), has_symbols)))
    return;

  if (in_kernel_mode(record.misc)) at.pid = recording::kKernelPid;
  if (path.starts_with(recording::kKernelPath)) kernel_mapping(mapping);
  // The kernel's symbols include its modules', but those move on their own from one boot to the next.
  if (same_boot_ && at.pid == recording::kKernelPid) mapping.path = recording::kKernelPath;
  const auto build_id = header_.build_ids.find(mapping.path);
  if (mapping.build_id.empty() && build_id != header_.build_ids.end()) mapping.build_id = build_id->second;
  if (mapping.start < mapping.end) sink_.mapped(at, mapping);
}

// The file's symbols have the addresses at which the code runs.
void PerfTranslator::compiled_java(const recording::Moment& at, const recording::Mapping& mapping) {
  if (compiled_java_.empty()) {
    for (const recording::EmbeddedSymbols& file : header_.symbols) {
      for (const auto& symbol : file.symbols)
        compiled_java_.try_emplace({file.path, symbol.address}, &symbol);
    }
  }
  // simpleperf gives the kernel every address that no process has mapped.
  sink_.mapped(at, {.start = mapping.start, .end = mapping.end});
  const auto end = compiled_java_.lower_bound({mapping.path, mapping.end});
  for (auto entry = compiled_java_.lower_bound({mapping.path, mapping.start}); entry != end; ++entry)
    sink_.code_loaded(at, {entry->second->address, entry->second->size, entry->second->name});
}

// Its path ends with the name of a symbol, and its file offset is that symbol's address.
void PerfTranslator::kernel_mapping(recording::Mapping& mapping) {
  const std::string anchor = mapping.path.substr(recording::kKernelPath.size());
  mapping.path = recording::kKernelPath;
  if (!std::exchange(running_kernel_, false) || !samples_kernel_) return;
  const auto kernel = running_kernel_symbols(anchor, mapping.file_offset);
  if (!kernel) return;
  sink_.symbols(kernel->symbols);
  same_boot_ = !kernel->moved;
}

void PerfTranslator::switched(const PerfRecord& record, const recording::Moment& at) {
  using recording::ThreadState;
  if ((record.misc & PERF_RECORD_MISC_SWITCH_OUT) == 0) {
    waits_.end(at, sink_);
    return sink_.thread_switched(at, ThreadState::running);
  }
  const bool preempted = (record.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0;
  if (preempted) waits_.cancel(at.tid);
  sink_.thread_switched(at, preempted ? ThreadState::runnable : ThreadState::blocked);
}

}  // namespace cppbench::import
