#include "recording/agent_recording.h"

#include <algorithm>
#include <fstream>

#include "format/events.h"
#include "format/message.h"
#include "format/notes.h"
#include "recording/platform.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "support/warnings/profile.h"
#include "support/warnings/timeline.h"

namespace cppbench::recording {
namespace {

format::Message read_agent_facts(const fs::path& path) {
  std::optional<format::Message> facts = format::Message::parse(read_file(path));
  if (!facts || facts->verb() != "facts") fail("{} was not written by CppBench's agent", path.string());
  if (facts->number("format") != format::kRecordingVersion) {
    fail("{} has format {}, and this helper reads format {}", path.string(), facts->number("format"),
         format::kRecordingVersion);
  }
  return std::move(*facts);
}

Warning warning_of(format::Note note, const std::string& detail) {
  switch (note) {
    case format::Note::timer_sampler_used:
      return warnings::kTimerSamplerUsed(detail);
    case format::Note::short_tasks_missed:
      return warnings::kShortTasksMissed(detail);
    case format::Note::coarse_ticks:
      return warnings::kCoarseTicks();
    case format::Note::time_not_sampled:
      return warnings::kTimeNotSampled(detail);
    case format::Note::sampling_throttled:
      return warnings::kSamplingThrottled();
    case format::Note::kernel_not_sampled:
      return warnings::kKernelNotSampled();
    case format::Note::switches_not_recorded:
      return warnings::kSwitchesNotRecorded(detail);
    case format::Note::imprecise_addresses:
      return warnings::kImpreciseAddresses(detail);
  }
  return warnings::kRelayed(detail);
}

Warnings notes_in(const format::Message& message) {
  const std::vector<std::string> kinds = message.texts("note");
  const std::vector<std::string> details = message.texts("note_detail");
  Warnings notes;
  for (std::size_t i = 0; i < std::min(kinds.size(), details.size()); ++i)
    notes.push_back(
        warning_of(static_cast<format::Note>(parse_number<int>(kinds[i]).value_or(-1)), details[i]));
  return notes;
}

RecordingFacts to_recording_facts(const format::Message& message) {
  RecordingFacts facts{.architecture = architecture_of_machine(message.number("machine")),
                       .sampler = message.text("sampler"),
                       .samples_kernel = !message.has("sampler") || message.number("samples_kernel") != 0,
                       .has_waits = message.number("has_waits") != 0,
                       .notes = notes_in(message)};
  if (message.has("event")) facts.events.push_back({message.text("event"), message.number("is_time") != 0});
  return facts;
}

void replay_kernel_symbols(const format::Message& facts, EventSink& sink) {
  EmbeddedSymbols kernel{.path = std::string(kKernelPath), .absolute = true};
  for (const std::string& line : facts.texts("kernel_symbol")) {
    const std::vector<std::string> words = split(line, ' ');
    if (words.size() != 3) throw format::DamagedRecord("a kernel symbol is malformed");
    kernel.symbols.push_back({parse_number<std::uint64_t>(words[0]).value_or(0),
                              parse_number<std::uint64_t>(words[1]).value_or(0), words[2]});
  }
  if (kernel.symbols.empty()) return;
  sink.symbols(kernel);
  sink.mapped({.pid = kKernelPid}, {.start = kernel.symbols.front().address,
                                    .end = kernel.symbols.back().address + kernel.symbols.back().size,
                                    .path = kernel.path});
}

/// Turns the records of format/events.h into calls of the sink.
class AgentRecordDecoder {
 public:
  AgentRecordDecoder(const format::Message& facts, EventSink& sink)
      : sink_(sink), narrowed_(facts.number("narrowed") != 0), has_waits_(facts.number("has_waits") != 0) {}

  void replay(format::Decoder record) {
    const auto kind = take_enum(record, format::EventKind::lost);
    time_ns_ += record.number();
    const Moment at{time_ns_, take_id(record), take_id(record),
                    static_cast<std::int32_t>(record.number() - 1)};
    switch (kind) {
      case format::EventKind::run_started:
        return sink_.run_started();
      case format::EventKind::forked: {
        const std::int32_t parent_pid = take_id(record);
        return sink_.forked(at, parent_pid, take_id(record));
      }
      case format::EventKind::executed:
        return sink_.executed(at);
      case format::EventKind::named:
        return sink_.thread_named(at, record.text());
      case format::EventKind::switched:
        return sink_.thread_switched(at, kStates[record.number_up_to(kStates.size() - 1)]);
      case format::EventKind::ended:
        return sink_.thread_ended(at);
      case format::EventKind::mapped:
        return sink_.mapped(at, take_mapping(record));
      case format::EventKind::image: {
        const std::string_view path = record.text();
        return sink_.image(path, record.text());
      }
      case format::EventKind::code_loaded:
        return sink_.code_loaded(at, take_code(record));
      case format::EventKind::code_unloaded: {
        const std::uint64_t start = record.number();
        return sink_.code_unloaded(at, start, record.number());
      }
      case format::EventKind::sample:
        return replay_sample(at, record);
      case format::EventKind::system_call:
        return replay_system_call(at, record);
      case format::EventKind::wait:
        return replay_wait(at, record);
      case format::EventKind::lost:
        return sink_.lost(record.number());
    }
  }

 private:
  static constexpr std::array kStates{ThreadState::running, ThreadState::runnable, ThreadState::blocked};

  template <typename Enum>
  static Enum take_enum(format::Decoder& record, Enum last) {
    return static_cast<Enum>(record.number_up_to(static_cast<std::uint64_t>(last)));
  }

  static std::int32_t take_id(format::Decoder& record) { return static_cast<std::int32_t>(record.number()); }

  static Mapping take_mapping(format::Decoder& record) {
    Mapping mapping{record.number(), record.number(), record.number()};
    mapping.path = record.text();
    mapping.build_id = record.text();
    return mapping;
  }

  static GeneratedCode take_code(format::Decoder& record) {
    GeneratedCode code{record.number(), record.number()};
    const std::uint64_t guest_address = record.number();
    code.name = record.text();
    code.domain = record.text();
    if (guest_address != 0 || !code.domain.empty()) code.guest_address = guest_address;
    return code;
  }

  Phase take_phase(format::Decoder& record) const {
    const std::array phases{Phase::before_main, narrowed_ ? Phase::excluded : Phase::measured,
                            Phase::measured, Phase::after_main};
    return phases[static_cast<std::size_t>(take_enum(record, format::RunPhase::after_main))];
  }

  Stack take_stack(const Moment& at, format::Decoder& record) {
    constexpr std::uint64_t kMostKernelFrames = 8192;
    const std::uint64_t flags = record.number();
    const std::string_view label = record.text();
    kernel_frames_.resize(record.number_up_to(kMostKernelFrames));
    std::generate(kernel_frames_.begin(), kernel_frames_.end(), [&] { return record.number(); });
    Stack stack{.addresses = kernel_frames_, .in_kernel = (flags & format::kInKernel) != 0};
    label_ = {label, label};
    if (!label.empty()) stack.named = {&label_, 1};
    if ((flags & format::kHasRegisters) == 0) return stack;

    format::SnapshotSlot& slot = slots_[static_cast<std::uint32_t>(at.tid) % format::kSnapshotSlots];
    const std::string_view bytes = slot.registers.decode(record);
    format::Registers stored;
    if (bytes.size() != sizeof stored) throw format::DamagedRecord("the registers have the wrong size");
    std::memcpy(&stored, bytes.data(), sizeof stored);
    std::memcpy(registers_.values.data(), stored.values, sizeof stored.values);
    registers_.known = stored.known;
    registers_.pc = stored.pc;
    stack.registers = &registers_;
    stack.memory = slot.memory.decode(record);
    return stack;
  }

  void replay_sample(const Moment& at, format::Decoder& record) {
    const Phase phase = take_phase(record);
    const std::uint64_t weight = record.number();
    sink_.sample({.at = at, .stack = take_stack(at, record), .weight = weight, .phase = phase});
  }

  void replay_system_call(const Moment& at, format::Decoder& record) {
    SystemCall call{.at = at, .phase = take_phase(record)};
    call.duration_ns = record.number();
    call.failed = record.number() != 0;
    call.name = record.text();
    call.stack = take_stack(at, record);
    sink_.system_call(call);
  }

  void replay_wait(const Moment& at, format::Decoder& record) {
    Wait wait{.at = at, .phase = take_phase(record)};
    wait.duration_ns = record.number();
    wait.stack = take_stack(at, record);
    // The agent may have given up on waits part of the way through.
    if (has_waits_) sink_.wait(wait);
  }

  EventSink& sink_;
  bool narrowed_;
  bool has_waits_;
  std::uint64_t time_ns_ = 0;
  std::vector<format::SnapshotSlot> slots_{format::kSnapshotSlots};
  std::vector<std::uint64_t> kernel_frames_;
  Registers registers_;
  NamedFrame label_;
};

void replay_agent_records(std::istream& file, AgentRecordDecoder& decoder) {
  std::string record;
  while (file.peek() != std::istream::traits_type::eof()) {
    throw_if_interrupted();
    std::uint32_t size = 0;
    file.read(reinterpret_cast<char*>(&size), sizeof size);
    if (size > format::kLargestRecord) throw format::DamagedRecord("a record is impossibly long");
    record.resize(size);
    if (!file.read(record.data(), size)) throw format::DamagedRecord("it ends in the middle of a record");
    decoder.replay(format::Decoder(record));
  }
}

}  // namespace

void read_agent_recording(const fs::path& folder, EventSink& sink) {
  const format::Message facts = read_agent_facts(folder / format::kFactsFile);
  const fs::path path = folder / format::kEventsFile;
  std::ifstream file(path, std::ios::binary);
  if (!file) fail_errno("cannot open {}", path.string());
  try {
    sink.facts(to_recording_facts(facts));
    replay_kernel_symbols(facts, sink);
    AgentRecordDecoder decoder(facts, sink);
    replay_agent_records(file, decoder);
  } catch (const format::DamagedRecord& damage) {
    fail("{} is damaged: {}", path.string(), damage.what());
  }
}

}  // namespace cppbench::recording
