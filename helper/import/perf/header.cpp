#include "import/perf/header.h"

#include <algorithm>
#include <array>

#include "import/perf/simpleperf_symbols.h"
#include "support/text.h"

namespace cppbench::import {
namespace {

enum Feature : std::uint8_t {
  kBuildIds = 2,
  kKernelRelease = 4,
  kArchitecture = 6,
  kCommandLine = 11,
  kEventDescriptions = 12,
  kFolderFormat = 24,
  kSimpleperfFiles = 128,
  kSimpleperfFacts = 129,
  kSimpleperfFiles2 = 132,
};
constexpr std::array kFeaturesRead{kBuildIds,        kKernelRelease,     kArchitecture,
                                   kCommandLine,     kEventDescriptions, kFolderFormat,
                                   kSimpleperfFiles, kSimpleperfFacts,   kSimpleperfFiles2};

struct FileSection {
  std::uint64_t offset;
  std::uint64_t size;
};

struct PerfFileHeader {
  std::uint64_t magic;
  std::uint64_t size;
  std::uint64_t attribute_size;
  FileSection attributes, data, event_types;
  std::array<std::uint64_t, 4> features;
};
constexpr std::uint64_t kPipeHeaderSize = 16;

std::string_view sized_string(ByteReader& reader) {
  const std::string_view padded = reader.take(reader.u32());
  return padded.substr(0, padded.find('\0'));
}

std::string default_event_name(const perf_event_attr& attributes) {
  constexpr std::array kHardware{"cpu-cycles",   "instructions", "cache-references",
                                 "cache-misses", "branches",     "branch-misses"};
  constexpr std::array kSoftware{"cpu-clock",      "task-clock",   "page-faults", "context-switches",
                                 "cpu-migrations", "minor-faults", "major-faults"};
  const std::uint64_t config = attributes.config;
  if (attributes.type == PERF_TYPE_HARDWARE && config < kHardware.size()) return kHardware[config];
  if (attributes.type == PERF_TYPE_SOFTWARE && config < kSoftware.size()) return kSoftware[config];
  return fmt::format("event-{}-{:x}", attributes.type, config);
}

recording::Architecture architecture_named(std::string_view name) {
  using recording::Architecture;
  if (name == "x86_64") return Architecture::x86_64;
  if (name == "aarch64" || name == "arm64") return Architecture::aarch64;
  if (name.starts_with("arm")) return Architecture::arm;
  return name.ends_with("86") ? Architecture::x86 : Architecture::unknown;
}

void read_event_descriptions(ByteReader reader, PerfHeader& header) {
  const std::uint32_t count = reader.u32();
  const std::uint32_t attribute_size = reader.u32();
  for (std::uint32_t index = 0; index < count; ++index) {
    reader.take(attribute_size);
    const std::uint32_t id_count = reader.u32();
    const std::string_view name = sized_string(reader);
    reader.take(id_count, sizeof(std::uint64_t));
    if (index < header.events.size()) header.events[index].name = name;
  }
}

// A list such as "sample_record_count=500,kernelspace_lost_records=1,userspace_lost_samples=2".
std::uint64_t losses_in_record_stat(std::string_view statistics) {
  std::uint64_t lost = 0;
  for (const std::string& item : split(statistics, ',')) {
    if (starts_with_any(item, {"kernelspace_lost_records=", "userspace_lost_samples="}))
      lost += parse_number<std::uint64_t>(item.substr(item.find('=') + 1)).value_or(0);
  }
  return lost;
}

// Pairs of strings. "event_type_info" has a line "name,type,config" for each event.
void read_simpleperf_facts(ByteReader reader, PerfHeader& header) {
  while (reader.left() > 0) {
    const std::string_view key = reader.c_string();
    const std::string_view value = reader.c_string();
    if (key == "record_stat") header.lost_samples = losses_in_record_stat(value);
    if (key != "event_type_info") continue;
    for (const std::string& line : split(value, '\n')) {
      const std::string name = line.substr(0, line.find(','));
      for (PerfEvent& event : header.events)
        if (line == fmt::format("{},{},{}", name, event.attributes.type, event.attributes.config))
          event.name = name;
    }
  }
}

void read_events(InputStream& input, const PerfFileHeader& file, PerfHeader& header) {
  if (file.attribute_size < PERF_ATTR_SIZE_VER0 + sizeof(FileSection))
    fail("it is damaged: its events have no valid size");
  const std::string bytes = input.read_at(file.attributes.offset, file.attributes.size, "the list of events");
  for (ByteReader reader(bytes, "the list of events"); reader.left() > 0;) {
    const std::string_view attributes = reader.take(file.attribute_size - sizeof(FileSection));
    const auto ids = reader.read<FileSection>();
    header.add_event(attributes, input.read_at(ids.offset, ids.size, "a list of event ids"));
  }
}

void read_features(InputStream& input, const PerfFileHeader& file, PerfHeader& header) {
  std::uint64_t entry = file.data.offset + file.data.size;
  for (std::size_t feature = 0; feature < 64 * file.features.size(); ++feature) {
    if ((file.features[feature / 64] >> feature % 64 & 1) == 0) continue;
    const std::string bytes = input.read_at(entry, sizeof(FileSection), "the table of features");
    entry += sizeof(FileSection);
    const auto section = ByteReader(bytes, "the table of features").read<FileSection>();
    input.expect(section.offset, section.size, "a feature section");
    if (std::find(kFeaturesRead.begin(), kFeaturesRead.end(), feature) != kFeaturesRead.end())
      header.add_feature(feature, input.read_at(section.offset, section.size, "a feature section"));
  }
}

}  // namespace

void PerfHeader::add_event(std::string_view attributes, std::string_view ids) {
  constexpr std::size_t kMostEvents = 4096;
  if (events.size() == kMostEvents) fail("it has more events than the limit of {}", kMostEvents);
  PerfEvent& event = events.emplace_back();
  std::memcpy(&event.attributes, attributes.data(), std::min(attributes.size(), sizeof event.attributes));
  event.name = default_event_name(event.attributes);

  constexpr int kKnownSampleFields = 25;
  constexpr int kKnownCounterFields = 5;
  if (event.attributes.sample_type >> kKnownSampleFields != 0 ||
      event.attributes.read_format >> kKnownCounterFields != 0)
    fail("it is from a newer perf: its samples have fields that this CppBench does not know");
  for (ByteReader reader(ids, "a list of event ids"); reader.left() > 0;)
    event_of_id[reader.u64()] = events.size() - 1;
}

void PerfHeader::add_feature(std::uint64_t feature, std::string_view bytes) {
  ByteReader reader(bytes, "a feature section");
  from_simpleperf |= feature >= kSimpleperfFiles;
  switch (feature) {
    case kBuildIds:
      while (reader.left() > 0) {
        const auto record = reader.read<perf_event_header>();
        add_build_id(record.misc, reader.take(record.size - sizeof record));
      }
      break;
    case kKernelRelease:
      kernel_release = sized_string(reader);
      break;
    case kArchitecture:
      architecture = architecture_named(sized_string(reader));
      break;
    case kCommandLine:
      from_simpleperf |=
          reader.u32() > 0 && sized_string(reader).find("simpleperf") != std::string_view::npos;
      break;
    case kEventDescriptions:
      read_event_descriptions(reader, *this);
      break;
    case kFolderFormat:
      fail("it is one part of a `perf record --threads` folder. Record without that option.");
    case kSimpleperfFiles:
      read_simpleperf_files(bytes, symbols);
      break;
    case kSimpleperfFiles2:
      read_simpleperf_files2(bytes, symbols);
      break;
    case kSimpleperfFacts:
      read_simpleperf_facts(reader, *this);
      break;
    default:
      break;
  }
}

void PerfHeader::add_build_id(std::uint16_t misc, std::string_view body) {
  constexpr std::uint16_t kHasSize = 1 << 15;
  ByteReader reader(body, "a build id");
  reader.u32();
  std::string_view id = reader.take(20);
  const auto size = static_cast<std::uint8_t>(reader.take(4).front());
  if ((misc & kHasSize) != 0) {
    id = id.substr(0, size);
  } else {
    // Shorter ids are padded with zeros, and their lengths are multiples of four.
    while (id.ends_with(std::string_view("\0\0\0\0", 4))) id.remove_suffix(4);
  }
  build_ids[std::string(reader.c_string())] = to_hex(id);
}

void PerfHeader::name_event(std::uint64_t id, std::string_view name) {
  if (const auto event = event_of_id.find(id); event != event_of_id.end()) events[event->second].name = name;
}

PerfDataRange read_perf_header(InputStream& input, PerfHeader& header) {
  const std::uint64_t size = ByteReader(input.read_at(8, 8, "the header"), "the header").u64();
  if (size == kPipeHeaderSize) return {kPipeHeaderSize, input.size()};
  if (size != sizeof(PerfFileHeader))
    fail("it is damaged or from a newer perf: its header has {} bytes, not {}", size, sizeof(PerfFileHeader));

  const auto file = ByteReader(input.read_at(0, size, "the header"), "the header").read<PerfFileHeader>();
  if (file.data.size == 0) fail("it is truncated: it has no records, as when the recorder is killed");
  input.expect(file.data.offset, file.data.size, "the section of records");
  read_events(input, file, header);
  read_features(input, file, header);
  return {file.data.offset, file.data.offset + file.data.size};
}

}  // namespace cppbench::import
