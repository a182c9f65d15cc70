#include "import/jit/code_logs.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "import/bytes.h"
#include "import/text_lines.h"

namespace cppbench::import {
namespace {

std::optional<std::uint64_t> take_hex(std::string_view& line) {
  std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = trim(line.substr(word.size()));
  if (word.starts_with("0x") || word.starts_with("0X")) word.remove_prefix(2);
  return parse_number<std::uint64_t>(word, 16);
}

bool fits_in_memory(std::uint64_t start, std::uint64_t size) { return size > 0 && size <= ~start; }

struct JitdumpHeader {
  std::uint32_t magic, version, size, machine, padding, pid;
  std::uint64_t time, flags;
};

struct JitdumpRecord {
  static constexpr std::uint32_t kLoad = 0, kMove = 1;

  std::uint32_t kind, size;
  std::uint64_t time_ns;
};

}  // namespace

CodeLog read_perf_map(std::istream& input) {
  CodeLog log;
  TextLines lines(input);
  while (auto line = lines.next()) {
    if (line->empty()) continue;
    const auto start = take_hex(*line);
    const auto size = take_hex(*line);
    // Some engines write names with line ends in them.
    if ((!start || !size) && log.changes.empty())
      fail("line {} is not \"START SIZE name\", with spaces between them and no quotes", lines.number());
    if (start && size && fits_in_memory(*start, *size))
      log.changes.push_back({.code = {*start, *size, std::string(*line)}});
  }
  if (lines.number() == 0) fail("it is empty");
  return log;
}

CodeLog read_jitdump(std::istream& input) {
  constexpr std::uint32_t kMagic = 0x4A695444;
  constexpr std::uint64_t kCounterTimes = 1;
  constexpr std::uint64_t kLongestPrefix = 1 << 16;  // the fields and the name; the code is not needed

  InputStream stream(input);
  const auto header =
      ByteReader(stream.read_at(0, sizeof(JitdumpHeader), "the header"), "the header").read<JitdumpHeader>();
  if (header.magic != kMagic) fail("it is not a little-endian jitdump");
  if (header.version > 1) fail("it has version {}, and this CppBench reads version 1", header.version);

  CodeLog log{.monotonic_clock = (header.flags & kCounterTimes) == 0};
  std::unordered_map<std::uint64_t, std::string> names;  // by the writer's index of the block
  for (std::uint64_t position = header.size; position + sizeof(JitdumpRecord) <= stream.size();) {
    throw_if_interrupted();
    const auto record = ByteReader(stream.read_at(position, sizeof(JitdumpRecord), "a record"), "a record")
                            .read<JitdumpRecord>();
    if (record.size < sizeof record) fail("it is damaged: a record has {} bytes", record.size);
    position += record.size;
    if (position > stream.size()) break;
    if (record.kind > JitdumpRecord::kMove) continue;

    std::string body;
    stream.append_to(body, std::min<std::uint64_t>(record.size - sizeof record, kLongestPrefix), "a record");
    ByteReader reader(body, "a record");
    reader.take(2, sizeof(std::uint64_t));  // process, thread and mapping
    const std::uint64_t old_start = record.kind == JitdumpRecord::kMove ? reader.u64() : 0;
    const auto [start, size, index] = reader.read<std::array<std::uint64_t, 3>>();
    if (record.kind == JitdumpRecord::kLoad) names[index] = reader.c_string();
    if (old_start != 0 && fits_in_memory(old_start, size))
      log.changes.push_back({record.time_ns, {old_start, size}, true});
    if (fits_in_memory(start, size)) log.changes.push_back({record.time_ns, {start, size, names[index]}});
  }
  std::stable_sort(log.changes.begin(), log.changes.end(),
                   [](auto& a, auto& b) { return a.time_ns < b.time_ns; });
  return log;
}

std::vector<recording::GeneratedCode> without_times(const CodeLog& log) {
  struct Boundary {
    std::uint64_t address;
    std::string_view name;
    int change;
  };
  std::vector<Boundary> boundaries;
  for (const CodeChange& change : log.changes) {
    if (change.unloads) continue;
    boundaries.push_back({change.code.start, change.code.name, +1});
    boundaries.push_back({change.code.start + change.code.size, change.code.name, -1});
  }
  std::sort(boundaries.begin(), boundaries.end(), [](auto& a, auto& b) { return a.address < b.address; });

  std::vector<recording::GeneratedCode> blocks;
  std::map<std::string_view, int> open;
  std::uint64_t start = 0;
  for (const Boundary& boundary : boundaries) {
    if (!open.empty() && boundary.address > start) {
      const std::string_view name =
          open.size() == 1 ? open.begin()->first : "[generated code at a reused address]";
      blocks.push_back({start, boundary.address - start, std::string(name)});
    }
    start = boundary.address;
    open[boundary.name] += boundary.change;
    if (open[boundary.name] == 0) open.erase(boundary.name);
  }
  return blocks;
}

}  // namespace cppbench::import
