#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "recording/events.h"
#include "support/warning.h"
#include "symbols/binary/binary_finder.h"
#include "symbols/binary/symbol_table.h"
#include "symbols/dwarf/debug_info.h"
#include "symbols/unwind/call_frames.h"

namespace cppbench::symbols {

/// What all the modules of a profile draw on.
struct ModuleSources {
  explicit ModuleSources(const BinarySearch& search) : finder(search) {}

  BinaryFinder finder;
  recording::Architecture architecture = recording::Architecture::unknown;
  std::unordered_map<std::string, recording::EmbeddedSymbols> embedded;  // by path
  std::unordered_map<std::string, std::string> images;
};

/// One recorded binary. Nothing is looked for or read until an address in it is asked about.
class Module {
 public:
  Module(std::string path, std::string build_id, ModuleSources& sources);

  const std::string& path() const { return path_; }
  /// The file's name.
  const std::string& name() const { return name_; }

  /// Turns a run-time address into the binary's own.
  std::uint64_t address_of(std::uint64_t run_time_address, std::uint64_t mapping_start,
                           std::uint64_t file_offset);

  /// Null if this machine has no copy with the code.
  const ElfFile* file() { return copies().code.get(); }
  SymbolTable& symbols();
  DebugInfo* debug_info();
  const InlineTree* function_at(std::uint64_t address) {
    return debug_info() ? debug_info()->function_at(address) : nullptr;
  }
  /// Null if the binary does not say how to leave the frame at this address.
  const FrameRule* frame_rule(std::uint64_t address);

  /// Why the code that was asked about has no names or lines, if the user can mend that.
  std::optional<Warning> warning() const;

 private:
  const BinaryCopies& copies();
  BinaryCopies find_copies();

  std::string path_;
  std::string build_id_;
  std::string name_;
  ModuleSources& sources_;
  const recording::EmbeddedSymbols* embedded_ = nullptr;
  std::optional<BinaryCopies> copies_;
  std::optional<SymbolTable> symbols_;
  std::optional<std::unique_ptr<DebugInfo>> debug_info_;
  std::unique_ptr<CallFrames> call_frames_;
};

}  // namespace cppbench::symbols
