#pragma once

#include "format/counts.h"

/// Writes the counts file. Any thread may call any of this at any time, also from a signal handler.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::hooks {

using format::counts::Cell;

/// Cells are handed out in blocks of two cache lines, so that threads never count in the same one.
inline constexpr uint32_t kBlockCells = 4;

/// Before all else. False if the file cannot be written.
bool open_counts_file();

/// The first of at least `count` empty cells, or 0 if there is no room.
uint32_t allocate_cells(uint32_t count);
Cell& cell_at(uint32_t index);

inline void publish(Cell& cell, format::counts::Kind kind) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  cell.kind = kind;
}

/// Whether the run may have one more context.
bool admit_context();

/// These do nothing while the file is not open.
void note_lost_calls(uint64_t count);
void note_depth(uint32_t depth);

}  // namespace cppbench::probe::hooks
#pragma GCC visibility pop
