#include "import/perf/simpleperf_symbols.h"

#include <protozero/pbf_reader.hpp>

#include "import/bytes.h"

namespace cppbench::import {
namespace {

enum class FileKind : std::uint8_t { kernel, kernel_module, elf, dex, symbol_map, unknown };

FileKind file_kind(std::uint32_t number) { return static_cast<FileKind>(std::min<std::uint32_t>(number, 5)); }

// `offset` is where the lowest executable address lies: in the file or, for a kernel module, in its memory.
void set_addressing(recording::EmbeddedSymbols& file, FileKind kind, std::optional<std::uint64_t> offset) {
  if (offset == ~std::uint64_t{0}) offset.reset();
  switch (kind) {
    case FileKind::elf:
      file.text_offset = offset;
      break;
    case FileKind::kernel_module:
      file.text_address -= offset.value_or(0);
      break;
    case FileKind::dex:
      file.text_offset = file.text_address = 0;
      break;
    default:
      file.absolute = true;
  }
}

constexpr std::uint32_t number_field(std::uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::varint);
}
constexpr std::uint32_t bytes_field(std::uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::length_delimited);
}

recording::EmbeddedSymbols::Symbol read_symbol_message(protozero::pbf_reader message) {
  recording::EmbeddedSymbols::Symbol symbol;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case number_field(1):
        symbol.address = message.get_uint64();
        break;
      case number_field(2):
        symbol.size = message.get_uint32();
        break;
      case bytes_field(3):
        symbol.name = message.get_string();
        break;
      default:
        message.skip();
    }
  }
  return symbol;
}

recording::EmbeddedSymbols read_file_message(protozero::pbf_reader message) {
  recording::EmbeddedSymbols file;
  FileKind kind = FileKind::kernel;
  std::uint64_t offset = 0;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytes_field(1):
        file.path = message.get_string();
        break;
      case number_field(2):
        kind = file_kind(message.get_uint32());
        break;
      case number_field(3):
        file.text_address = message.get_uint64();
        break;
      case bytes_field(4):
        file.symbols.push_back(read_symbol_message(message.get_message()));
        break;
      case bytes_field(6):
      case bytes_field(7):
        if (protozero::pbf_reader detail = message.get_message();
            detail.next(1, protozero::pbf_wire_type::varint))
          offset = detail.get_uint64();
        break;
      default:
        message.skip();
    }
  }
  set_addressing(file, kind, offset);
  return file;
}

}  // namespace

void read_simpleperf_files(std::string_view section, std::vector<recording::EmbeddedSymbols>& files) {
  for (ByteReader list(section, "the embedded symbols"); list.left() > 0;) {
    ByteReader reader(list.take(list.u32()), "the embedded symbols");
    recording::EmbeddedSymbols& file = files.emplace_back();
    file.path = reader.c_string();
    const FileKind kind = file_kind(reader.u32());
    file.text_address = reader.u64();
    for (std::uint32_t count = reader.u32(); count > 0; --count)
      file.symbols.push_back({reader.u64(), reader.u32(), std::string(reader.c_string())});
    const bool has_offset = kind != FileKind::dex && reader.left() > 0;
    set_addressing(file, kind, has_offset ? std::optional(reader.u64()) : std::nullopt);
  }
}

void read_simpleperf_files2(std::string_view section, std::vector<recording::EmbeddedSymbols>& files) {
  for (ByteReader list(section, "the embedded symbols"); list.left() > 0;) {
    const std::string_view message = list.take(list.u32());
    try {
      files.push_back(read_file_message({message.data(), message.size()}));
    } catch (const protozero::exception& error) {
      fail("it is damaged: its embedded symbols do not parse ({})", error.what());
    }
  }
}

}  // namespace cppbench::import
