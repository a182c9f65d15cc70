#include "probe/hooks/counts_file.h"

#include "probe/common/memory.h"
#include "probe/common/session.h"

namespace cppbench::probe::hooks {
namespace {

// The file is mapped in segments that double in size, and never move.
constexpr uint32_t kFirstSegmentCells = kLargestPage / sizeof(Cell);
constexpr uint32_t kSegments = 15;
constexpr uint32_t kMostCells = kFirstSegmentCells * ((1U << kSegments) - 1);

Cell* segments[kSegments];
format::counts::Header* header;

uint32_t segment_of(uint32_t index) { return 31 - __builtin_clz(index / kFirstSegmentCells + 1); }
uint32_t first_cell_of(uint32_t segment) { return kFirstSegmentCells * ((1U << segment) - 1); }

bool map_segment(uint32_t segment) {
  if (__atomic_load_n(&segments[segment], __ATOMIC_ACQUIRE) != nullptr) return true;
  const size_t size = kLargestPage << segment;
  void* memory = map_file(format::counts::kFile, uint64_t{first_cell_of(segment)} * sizeof(Cell), size);
  if (memory == nullptr) return false;
  Cell* absent = nullptr;
  if (!__atomic_compare_exchange_n(&segments[segment], &absent, static_cast<Cell*>(memory), false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    unmap(memory, size);
  }
  return true;
}

uint32_t context_limit() {
  const char* digit = setting(format::counts::kContextLimitSetting);
  if (digit == nullptr) return format::counts::kDefaultContextLimit;
  uint32_t limit = 0;
  for (; *digit >= '0' && *digit <= '9' && limit < kMostCells; ++digit) limit = limit * 10 + (*digit - '0');
  return limit < kMostCells / 2 ? limit : kMostCells / 2;
}

}  // namespace

bool open_counts_file() {
  if (!map_segment(0)) return false;
  // Every process of the run writes the same.
  header = reinterpret_cast<format::counts::Header*>(segments[0]);
  header->context_limit = context_limit();
  header->version = format::counts::kVersion;
  header->magic = format::counts::kMagic;
  return true;
}

uint32_t allocate_cells(uint32_t count) {
  count = (count + kBlockCells - 1) / kBlockCells * kBlockCells;
  uint32_t used = __atomic_load_n(&header->used_cells, __ATOMIC_RELAXED);
  for (;;) {
    const uint32_t first = format::counts::kHeaderCells + used;
    const uint32_t last = first + count - 1;
    if (last >= kMostCells || !map_segment(segment_of(first)) || !map_segment(segment_of(last))) return 0;
    if (__atomic_compare_exchange_n(&header->used_cells, &used, used + count, true, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
      return first;
    }
  }
}

Cell& cell_at(uint32_t index) {
  const uint32_t segment = segment_of(index);
  return __atomic_load_n(&segments[segment], __ATOMIC_ACQUIRE)[index - first_cell_of(segment)];
}

bool admit_context() {
  if (__atomic_load_n(&header->limit_reached, __ATOMIC_RELAXED) != 0) return false;
  if (__atomic_fetch_add(&header->contexts, 1, __ATOMIC_RELAXED) < header->context_limit) return true;
  __atomic_store_n(&header->limit_reached, 1, __ATOMIC_RELAXED);
  return false;
}

void note_lost_calls(uint64_t count) {
  if (header != nullptr) __atomic_fetch_add(&header->lost_calls, count, __ATOMIC_RELAXED);
}

void note_depth(uint32_t depth) {
  if (header != nullptr && depth > __atomic_load_n(&header->deepest, __ATOMIC_RELAXED))
    __atomic_store_n(&header->deepest, depth, __ATOMIC_RELAXED);
}

}  // namespace cppbench::probe::hooks
