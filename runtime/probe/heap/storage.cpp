#include "probe/heap/storage.h"

#include "probe/common/memory.h"

namespace cppbench::probe::heap {
namespace {

static_assert(file::kBlockSize % kLargestPage == 0);

file::Header* shared_header;

void* reserve_in_file(size_t size) {
  const uint32_t used = __atomic_fetch_add(&header().used_blocks, size / file::kBlockSize, __ATOMIC_RELAXED);
  void* memory = map_file(file::kFile, (uint64_t{used} + 1) * file::kBlockSize, size);
  if (memory == nullptr) report(file::Problem::no_room);
  return memory;
}

}  // namespace

bool open_file() {
  shared_header = static_cast<file::Header*>(map_file(file::kFile, 0, file::kBlockSize));
  if (shared_header != nullptr) shared_header->magic = file::kMagic;
  return shared_header != nullptr;
}

file::Header& header() { return *shared_header; }

uint32_t next_number() { return __atomic_add_fetch(&header().numbers, 1, __ATOMIC_RELAXED); }

void report(file::Problem problem) { header().problem = problem; }

void* reserve(size_t size) {
  void* memory = map_memory(size);
  if (memory == nullptr) report(file::Problem::no_room);
  return memory;
}

void* Arena::take(Piece& piece, size_t size) {
  if (piece.left < size) {
    // After one failure the figures are worthless, and trying again would only slow the program.
    if (header().problem != file::Problem::none) return nullptr;
    constexpr size_t kLargestPiece = size_t{4} << 20;
    piece.size = piece.size == 0              ? file::kBlockSize
                 : piece.size < kLargestPiece ? 2 * piece.size
                                              : piece.size;
    piece.next = static_cast<char*>(&piece == &shared_ ? reserve_in_file(piece.size) : reserve(piece.size));
    piece.left = piece.next != nullptr ? piece.size : 0;
    if (piece.next == nullptr) return nullptr;
  }
  piece.left -= size;
  piece.next += size;
  return piece.next - size;
}

bool PointerTable::put(uint64_t key, void* value) {
  if (2 * used_ >= size_) {
    constexpr size_t kFirstSize = 256;
    const PointerTable old = *this;
    const size_t size = size_ == 0 ? kFirstSize : 2 * size_;
    void* memory = reserve(size * sizeof(Entry));
    if (memory == nullptr) return false;
    entries_ = static_cast<Entry*>(memory);
    size_ = size;
    for (const Entry& entry : old) {
      if (entry.key != 0) entry_for(entry.key) = entry;
    }
    if (old.entries_ != nullptr) unmap(old.entries_, old.size_ * sizeof(Entry));
  }
  Entry& entry = entry_for(key);
  used_ += entry.key == 0 ? 1 : 0;
  entry = {key, value};
  return true;
}

}  // namespace cppbench::probe::heap
