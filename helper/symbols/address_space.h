#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "symbols/binary/range_index.h"
#include "symbols/symbolizer.h"

namespace cppbench::symbols {

class Module;

/// Ranges that do not overlap: a new one cuts away what was there. Copies share their data until one changes,
/// since most forked processes only go on to exec.
template <typename Value>
class RangeMap {
 public:
  void assign(AddressRange range, const Value& value) {
    erase(range);
    if (range.begin < range.end) pieces_->emplace(range.begin, Piece{range.end, value});
  }

  void erase(AddressRange range) {
    if (range.begin >= range.end) return;
    if (!pieces_) pieces_ = std::make_shared<Pieces>();
    if (pieces_.use_count() > 1) pieces_ = std::make_shared<Pieces>(*pieces_);
    split_at(range.begin);
    split_at(range.end);
    pieces_->erase(pieces_->lower_bound(range.begin), pieces_->lower_bound(range.end));
  }

  const Value* find(std::uint64_t address) const {
    if (!pieces_) return nullptr;
    auto piece = pieces_->upper_bound(address);
    return piece != pieces_->begin() && address < (--piece)->second.end ? &piece->second.value : nullptr;
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    if (!pieces_) return;
    for (const auto& [begin, piece] : *pieces_) visit(piece.value);
  }

 private:
  struct Piece {
    std::uint64_t end;
    Value value;
  };
  using Pieces = std::map<std::uint64_t, Piece>;

  void split_at(std::uint64_t address) {
    auto piece = pieces_->lower_bound(address);
    if (piece == pieces_->begin() || (--piece)->second.end <= address) return;
    pieces_->emplace(address, piece->second);
    piece->second.end = address;
  }

  std::shared_ptr<Pieces> pieces_;
};

struct MappedCode {
  Module* module = nullptr;  // null for anonymous memory
  std::uint64_t start = 0;   // as it was mapped, even if that part is gone
  std::uint64_t file_offset = 0;
};

/// A block of generated code. It becomes a function only if a stack passes through it.
struct CodeBlock {
  recording::GeneratedCode code;
  std::optional<LocationId> location;
};

/// One process's executable memory, as it is now.
struct AddressSpace {
  RangeMap<MappedCode> mappings;
  RangeMap<std::shared_ptr<CodeBlock>> generated;
};

}  // namespace cppbench::symbols
