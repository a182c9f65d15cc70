#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "symbols/binary/elf_file.h"
#include "symbols/symbolizer.h"

namespace cppbench::symbols {

/// The best copies of one binary that this machine has. Any of them may be null, and two may be one file.
struct BinaryCopies {
  std::shared_ptr<ElfFile> code;
  std::shared_ptr<ElfFile> symbols;          // the copy with DWARF, else .gnu_debugdata, else a symbol table
  std::shared_ptr<ElfFile> mini_debug_info;  // unpacked from .gnu_debugdata
  bool changed = false;                      // a file was there, with another build id
};

/// Looks only on this machine, and through BinarySearch::host_copy: it never asks a debuginfod server.
class BinaryFinder {
 public:
  explicit BinaryFinder(const BinarySearch& search) : search_(search) {}

  /// With an empty build id, the file at the path is taken on trust.
  BinaryCopies find(const std::string& path, const std::string& build_id);

 private:
  std::vector<fs::path> in_folders(const std::string& build_id);

  const BinarySearch& search_;
  std::optional<std::multimap<std::string, fs::path>> by_build_id_;
};

/// perf pads build ids with zeros to 20 bytes, and cuts longer ones there.
std::string comparable_build_id(std::string_view build_id);

}  // namespace cppbench::symbols
