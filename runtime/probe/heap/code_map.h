#pragma once

#include <stddef.h>
#include <stdint.h>

/// The code that this process has loaded. Any thread may ask, but not while it holds one of our locks: a
/// thread that holds the loader's lock may be waiting for that one.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// An executable segment of a binary. It is never freed.
struct Code {
  Code* next;
  uintptr_t begin;
  uintptr_t end;
  uintptr_t unwind_index;  // .eh_frame_hdr, or on 32-bit Arm .ARM.exidx; 0 if it has none
  size_t unwind_index_size;
  uint32_t number;  // of its record in the file
  uint32_t last_scan;
  bool is_loader;
  bool is_unloaded;

  /// As the file knows the address.
  uint64_t place_of(uintptr_t address) const;
};

/// Null if the address lies in no binary.
const Code* code_at(uintptr_t address);

/// Lists the binaries that have come, and marks those that have gone.
void scan_code();

/// Rises whenever some code is marked as unloaded.
extern uint32_t unloads;

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
