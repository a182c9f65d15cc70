#include "import/perf/sample_layout.h"

#include <array>
#include <bit>

namespace cppbench::import {
namespace {

using recording::Architecture;

// Newer than some systems' headers.
constexpr std::uint64_t kCountersHaveLost = 1 << 4;
constexpr std::uint64_t kBranchesHaveIndex = 1 << 17;
constexpr std::uint64_t kBranchesHaveCounters = 1 << 19;

constexpr std::uint64_t kTrailerFields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                         PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;

struct FixedFields {
  recording::Moment at;
  std::optional<std::uint64_t> id;
  std::uint64_t address = 0;
};

FixedFields read_fixed_fields(ByteReader& reader, std::uint64_t type, bool is_sample) {
  FixedFields fields;
  if (is_sample && (type & PERF_SAMPLE_IDENTIFIER) != 0) fields.id = reader.u64();
  if (is_sample && (type & PERF_SAMPLE_IP) != 0) fields.address = reader.u64();
  if ((type & PERF_SAMPLE_TID) != 0) {
    fields.at.pid = reader.read<std::int32_t>();
    fields.at.tid = reader.read<std::int32_t>();
  }
  if ((type & PERF_SAMPLE_TIME) != 0) fields.at.time_ns = reader.u64();
  if (is_sample && (type & PERF_SAMPLE_ADDR) != 0) reader.u64();
  if ((type & PERF_SAMPLE_ID) != 0) fields.id = reader.u64();
  if ((type & PERF_SAMPLE_STREAM_ID) != 0) reader.u64();
  if ((type & PERF_SAMPLE_CPU) != 0) fields.at.cpu = static_cast<std::int32_t>(reader.u64());
  return fields;
}

// A sample starts with these fields; any other record ends with some of them.
FixedFields fixed_fields_of(const PerfRecord& record, const perf_event_attr& attributes) {
  ByteReader reader(record.body, "a record");
  if (record.type == PERF_RECORD_SAMPLE) return read_fixed_fields(reader, attributes.sample_type, true);
  if (!attributes.sample_id_all) return {};
  reader.take(reader.left() - sizeof(std::uint64_t) * std::popcount(attributes.sample_type & kTrailerFields));
  return read_fixed_fields(reader, attributes.sample_type, false);
}

std::vector<PerfSample::Counter> read_counters(ByteReader& reader, std::uint64_t format) {
  const int time_fields =
      std::popcount(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  const bool is_group = (format & PERF_FORMAT_GROUP) != 0;
  std::uint64_t count = is_group ? reader.u64() : 1;
  if (is_group) reader.take(time_fields, sizeof(std::uint64_t));
  std::vector<PerfSample::Counter> counters;
  for (; count > 0; --count) {
    PerfSample::Counter& counter = counters.emplace_back(PerfSample::Counter{reader.u64()});
    if (!is_group) reader.take(time_fields, sizeof(std::uint64_t));
    if ((format & PERF_FORMAT_ID) != 0) counter.id = reader.u64();
    if ((format & kCountersHaveLost) != 0) reader.u64();
  }
  return counters;
}

void skip_branches(ByteReader& reader, std::uint64_t branch_type) {
  const std::uint64_t count = reader.u64();
  if ((branch_type & kBranchesHaveIndex) != 0) reader.u64();
  reader.take(count, ((branch_type & kBranchesHaveCounters) != 0 ? 4 : 3) * sizeof(std::uint64_t));
}

constexpr int kProgramCounter = -2;
constexpr int kUnused = -1;

int dwarf_register(Architecture architecture, int perf_register) {
  constexpr int kPc = kProgramCounter;
  constexpr int kNo = kUnused;
  // ax bx cx dx si di bp sp ip, flags and six segment registers, r8 to r15
  constexpr std::array k64{0,   3,   2,   1,   4, 5, 6,  7,  kPc, kNo, kNo, kNo,
                           kNo, kNo, kNo, kNo, 8, 9, 10, 11, 12,  13,  14,  15};
  constexpr std::array k32{0, 3, 1, 2, 6, 7, 5, 4, kPc};
  const auto index = static_cast<std::size_t>(perf_register);
  switch (architecture) {
    case Architecture::x86_64:
      return index < k64.size() ? k64[index] : kUnused;
    case Architecture::x86:
      return index < k32.size() ? k32[index] : kUnused;
    case Architecture::aarch64:
      return index < 32 ? perf_register : index == 32 ? kProgramCounter : kUnused;
    case Architecture::arm:
      return index < 15 ? perf_register : index == 15 ? kProgramCounter : kUnused;
    case Architecture::unknown:
      break;
  }
  return kUnused;
}

std::optional<recording::Registers> read_registers(ByteReader& reader, std::uint64_t mask,
                                                   Architecture architecture) {
  const std::uint64_t abi = reader.u64();
  if (abi == PERF_SAMPLE_REGS_ABI_NONE) return std::nullopt;
  recording::Registers registers;
  for (; mask != 0; mask &= mask - 1) {
    const std::uint64_t value = reader.u64();
    const int number = dwarf_register(architecture, std::countr_zero(mask));
    if (number == kProgramCounter) registers.pc = value;
    if (number < 0) continue;
    registers.values[number] = value;
    registers.known |= 1U << number;
  }
  // A 32-bit process on a 64-bit kernel numbers its registers another way.
  const bool wide = architecture == Architecture::x86_64 || architecture == Architecture::aarch64;
  if (registers.pc == 0 || wide != (abi == PERF_SAMPLE_REGS_ABI_64)) return std::nullopt;
  return registers;
}

}  // namespace

std::size_t event_of(const PerfRecord& record, const PerfHeader& header) {
  if (header.events.empty()) fail("it is damaged: it has records but no events");
  if (header.events.size() == 1) return 0;
  // perf sees to it that the id has the same place for all events.
  const perf_event_attr& first = header.events.front().attributes;
  std::optional<std::uint64_t> id;
  if ((first.sample_type & PERF_SAMPLE_IDENTIFIER) != 0) {
    ByteReader reader(record.body, "a record");
    if (record.type != PERF_RECORD_SAMPLE) reader.take(reader.left() - sizeof(std::uint64_t));
    id = reader.u64();
  } else {
    id = fixed_fields_of(record, first).id;
  }
  const auto event = header.event_of_id.find(id.value_or(0));
  if (event != header.event_of_id.end()) return event->second;
  if (record.type == PERF_RECORD_SAMPLE && id.value_or(0) != 0)
    fail("it is damaged: a sample names no known event");
  return 0;
}

recording::Moment moment_of(const PerfRecord& record, const perf_event_attr& attributes) {
  return fixed_fields_of(record, attributes).at;
}

PerfSample parse_sample(std::string_view body, const perf_event_attr& attributes, Architecture architecture) {
  const auto has = [&](std::uint64_t field) { return (attributes.sample_type & field) != 0; };
  ByteReader reader(body, "a sample");
  PerfSample sample{.address = read_fixed_fields(reader, attributes.sample_type, true).address};
  sample.period = has(PERF_SAMPLE_PERIOD) ? reader.u64() : attributes.freq ? 1 : attributes.sample_period;
  if (has(PERF_SAMPLE_READ)) sample.counters = read_counters(reader, attributes.read_format);
  if (has(PERF_SAMPLE_CALLCHAIN)) {
    for (std::uint64_t count = reader.u64(); count > 0; --count) sample.call_chain.push_back(reader.u64());
  }
  if (has(PERF_SAMPLE_RAW)) reader.take(reader.u32());
  if (has(PERF_SAMPLE_BRANCH_STACK)) skip_branches(reader, attributes.branch_sample_type);
  if (has(PERF_SAMPLE_REGS_USER))
    sample.registers = read_registers(reader, attributes.sample_regs_user, architecture);
  if (has(PERF_SAMPLE_STACK_USER)) {
    sample.stack_memory = reader.take(reader.u64());
    if (!sample.stack_memory.empty()) sample.stack_memory = sample.stack_memory.substr(0, reader.u64());
  }
  return sample;
}

}  // namespace cppbench::import
