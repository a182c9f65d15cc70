#include "symbols/module.h"

#include <fmt/format.h>

#include "recording/platform.h"
#include "support/warnings/symbols.h"

namespace cppbench::symbols {

Module::Module(std::string path, std::string build_id, ModuleSources& sources)
    : path_(std::move(path)),
      build_id_(std::move(build_id)),
      name_(path_.starts_with("[kernel") ? "[kernel]" : path_.substr(path_.find_last_of("/\\") + 1)),
      sources_(sources) {}

const BinaryCopies& Module::copies() {
  if (!copies_) copies_ = find_copies();
  return *copies_;
}

BinaryCopies Module::find_copies() {
  if (const auto found = sources_.embedded.find(path_); found != sources_.embedded.end())
    embedded_ = &found->second;
  if (const auto image = sources_.images.find(path_); image != sources_.images.end()) {
    const std::shared_ptr file = ElfFile::from_bytes(image->second);
    return {file, file};
  }
  if (path_ == "[vdso]") {
    const std::shared_ptr file = ElfFile::from_bytes(std::string(recording::running_vdso()));
    if (file && !build_id_.empty() &&
        comparable_build_id(file->build_id()) == comparable_build_id(build_id_)) {
      return {file, file};
    }
  }
  // The recording's own symbols are surer than a file that nothing ties to it.
  if (!path_.starts_with('/') || (embedded_ && (embedded_->absolute || build_id_.empty()))) return {};
  BinaryCopies copies = sources_.finder.find(path_, build_id_);

  using recording::Architecture;
  const auto is_arm = [](Architecture one) {
    return one == Architecture::aarch64 || one == Architecture::arm;
  };
  const bool is_foreign = copies.code && sources_.architecture != Architecture::unknown &&
                          is_arm(copies.code->architecture()) != is_arm(sources_.architecture);
  return is_foreign && build_id_.empty() ? BinaryCopies{} : copies;
}

std::uint64_t Module::address_of(std::uint64_t run_time_address, std::uint64_t mapping_start,
                                 std::uint64_t file_offset) {
  const std::uint64_t offset = run_time_address - mapping_start + file_offset;
  if (const ElfFile* code = file()) return code->address_of_offset(offset).value_or(~0ULL);
  if (!embedded_) return offset;
  if (embedded_->absolute) return run_time_address;
  return embedded_->text_address +
         (embedded_->text_offset ? offset - *embedded_->text_offset : run_time_address - mapping_start);
}

SymbolTable& Module::symbols() {
  if (symbols_) return *symbols_;
  const BinaryCopies& found = copies();
  std::vector<const ElfFile*> files;
  // A debug file alone does not say where a mapping's addresses lie.
  if (found.code || embedded_) {
    for (const ElfFile* file : {found.symbols.get(), found.mini_debug_info.get(), found.code.get()}) {
      if (file && std::find(files.begin(), files.end(), file) == files.end()) files.push_back(file);
    }
  }
  const bool has_full_table = found.symbols && found.symbols->section(".symtab");
  return symbols_.emplace(files, has_full_table ? nullptr : embedded_);
}

DebugInfo* Module::debug_info() {
  if (!debug_info_) {
    const BinaryCopies& found = copies();
    const bool is_usable = (found.code || embedded_) && found.symbols && found.symbols->has_dwarf();
    debug_info_ = is_usable ? DebugInfo::open(*found.symbols) : nullptr;
  }
  return debug_info_->get();
}

const FrameRule* Module::frame_rule(std::uint64_t address) {
  if (!file()) return nullptr;
  if (!call_frames_) {
    call_frames_ = std::make_unique<CallFrames>(
        *file(), std::vector<const ElfFile*>{file(), copies_->symbols.get(), copies_->mini_debug_info.get()});
  }
  return call_frames_->rule_at(address);
}

std::optional<Warning> Module::warning() const {
  // No folder of libraries would name a kernel module's code.
  if (!copies_ || !path_.starts_with('/') || path_.find("/lib/modules/") != std::string::npos)
    return std::nullopt;
  if (!copies_->code && !embedded_) {
    const auto& kind = copies_->changed ? warnings::kBinaryChanged : warnings::kBinaryMissing;
    return kind(path_, build_id_.empty() ? "" : fmt::format(" (build id {})", build_id_));
  }
  if (!debug_info_ || !copies_->symbols || !copies_->symbols->has_dwarf()) return std::nullopt;
  if (!*debug_info_) {
    return warnings::kDebugInfoUnreadable(copies_->symbols->path().string());
  }
  const std::string& split_file = (*debug_info_)->missing_split_file();
  if (split_file.empty()) return std::nullopt;
  return warnings::kSplitDebugInfoMissing(split_file, name_);
}

}  // namespace cppbench::symbols
