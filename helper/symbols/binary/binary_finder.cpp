#include "symbols/binary/binary_finder.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "support/interrupt.h"
#include "symbols/binary/unpacking.h"

namespace cppbench::symbols {
namespace {

constexpr const char* kSystemDebugFolder = "/usr/lib/debug";

enum class Richness : std::uint8_t { none, exports, symbol_table, mini_debug_info, dwarf };

Richness richness(const ElfFile* file) {
  if (!file) return Richness::none;
  if (file->has_dwarf()) return Richness::dwarf;
  if (file->section(".gnu_debugdata")) return Richness::mini_debug_info;
  return file->section(".symtab") ? Richness::symbol_table : Richness::exports;
}

bool is_complete(const BinaryCopies& copies) {
  return copies.code && richness(copies.symbols.get()) == Richness::dwarf;
}

void take_if_better(BinaryCopies& copies, const std::shared_ptr<ElfFile>& file) {
  if (!copies.code && file->has_code()) copies.code = file;
  if (richness(file.get()) > richness(copies.symbols.get())) copies.symbols = file;
}

/// Returns false for a binary with another build id.
bool offer_copy(BinaryCopies& copies, const fs::path& path, const std::string& build_id) {
  const std::shared_ptr file = is_complete(copies) ? nullptr : ElfFile::open(path);
  if (!file) return true;
  if (!build_id.empty() && comparable_build_id(file->build_id()) != comparable_build_id(build_id))
    return false;
  take_if_better(copies, file);
  return true;
}

void follow_debug_link(BinaryCopies& copies) {
  GElf_Word checksum = 0;
  const char* name = dwelf_elf_gnu_debuglink(copies.code->handle(), &checksum);
  if (!name) return;
  const fs::path folder = copies.code->path().parent_path();
  const std::string build_id = copies.code->build_id();
  for (const fs::path& place : {folder, folder / ".debug", kSystemDebugFolder / folder.relative_path()}) {
    const std::shared_ptr file = ElfFile::open(place / name);
    if (!file || file->build_id() != build_id) continue;
    const std::string_view bytes = file->bytes();
    if (build_id.empty() &&
        crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != checksum) {
      continue;
    }
    take_if_better(copies, file);
  }
}

}  // namespace

std::string comparable_build_id(std::string_view build_id) {
  std::string padded(build_id);
  if (!padded.empty()) padded.resize(40, '0');
  return padded;
}

BinaryCopies BinaryFinder::find(const std::string& path, const std::string& build_id) {
  BinaryCopies copies;
  const std::optional<fs::path> host_copy =
      search_.host_copy ? search_.host_copy(path, build_id) : std::nullopt;
  if (host_copy) copies.changed = !offer_copy(copies, *host_copy, build_id);
  if (!host_copy || !build_id.empty()) copies.changed |= !offer_copy(copies, path, build_id);

  const std::string id = copies.symbols ? copies.symbols->build_id() : build_id;
  if (copies.code && !is_complete(copies)) follow_debug_link(copies);
  if (id.size() > 2 && !is_complete(copies)) {
    offer_copy(copies,
               fs::path(kSystemDebugFolder) / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug"), id);
  }
  if (!id.empty() && !is_complete(copies)) {
    for (const fs::path& copy : in_folders(id)) offer_copy(copies, copy, id);
  }
  if (richness(copies.symbols.get()) == Richness::mini_debug_info) {
    copies.mini_debug_info = unpack_mini_debug_info(*copies.symbols);
  }
  return copies;
}

std::vector<fs::path> BinaryFinder::in_folders(const std::string& build_id) {
  if (!by_build_id_) {
    by_build_id_.emplace();
    for (const fs::path& folder : search_.folders) {
      std::error_code error;
      fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
      for (; entry != fs::end(entry); entry.increment(error)) {
        throw_if_interrupted();
        if (entry->path().extension() == ".o") continue;
        const auto file = ElfFile::open(entry->path());
        if (file) by_build_id_->emplace(comparable_build_id(file->build_id()), entry->path());
      }
    }
  }
  std::vector<fs::path> paths;
  for (auto [match, last] = by_build_id_->equal_range(comparable_build_id(build_id)); match != last;
       ++match) {
    paths.push_back(match->second);
  }
  return paths;
}

}  // namespace cppbench::symbols
