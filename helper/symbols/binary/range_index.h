#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace cppbench::symbols {

struct AddressRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool contains(std::uint64_t address) const { return begin <= address && address < end; }
};

/// Finds the range that holds an address. Of overlapping ranges the one that begins last wins, and then
/// the one that was added first.
class RangeIndex {
 public:
  void add(AddressRange range, std::size_t value) { entries_.push_back({range, range.end, value}); }

  /// Call once, between the last add() and the first find().
  void seal() {
    std::reverse(entries_.begin(), entries_.end());
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const Entry& a, const Entry& b) { return a.range.begin < b.range.begin; });
    std::uint64_t reach = 0;
    for (Entry& entry : entries_) entry.reach = reach = std::max(reach, entry.range.end);
  }

  const std::size_t* find(std::uint64_t address) const {
    auto entry = std::partition_point(entries_.begin(), entries_.end(),
                                      [&](const Entry& e) { return e.range.begin <= address; });
    while (entry != entries_.begin() && (--entry)->reach > address) {
      if (entry->range.contains(address)) return &entry->value;
    }
    return nullptr;
  }

 private:
  struct Entry {
    AddressRange range;
    std::uint64_t reach;  // the highest end up to here, which stops the search backwards
    std::size_t value;
  };
  std::vector<Entry> entries_;
};

}  // namespace cppbench::symbols
