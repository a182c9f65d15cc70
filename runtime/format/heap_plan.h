#pragma once

#include "format/heap_functions.h"

/// What the helper tells the probe before a run of the heap pass.
///
/// Calls of a shared allocator go through tables, which the probe redirects by itself. An allocator inside
/// the executable is called directly, so its first instructions have to make way for a jump. The helper has
/// the symbols and a disassembler, and works out those bytes.
namespace cppbench::format::heap {

/// The value of this probe setting is the bytes of a Plan in hex, as far as its last detour.
inline constexpr char kPlanSetting[] = "HEAP_PLAN";

/// Code in the probe, which the helper finds by these names. The room has kRoomSize bytes for each function.
/// The thunk takes the function's number on the stack on x86-64, and in x16 on AArch64.
#define CPPBENCH_HEAP_ROOM "cppbench_heap_room"
#define CPPBENCH_HEAP_THUNK "cppbench_heap_thunk"

inline constexpr size_t kRoomSize = 64;
/// In a function's room, the way to the thunk comes first, and the displaced instructions begin here.
inline constexpr size_t kDisplacedOffset = 8;

struct alignas(8) Detour {
  uint64_t entry;    // the executable's own address of the function
  uint8_t function;  // an index into kFunctions
  uint8_t jump_size;
  uint8_t jump[6];  // replaces the first bytes at the entry, and leads to the room
  uint8_t room[kRoomSize];
};

struct alignas(8) Plan {
  /// A process that runs another executable is not recorded.
  uint8_t build_id[32];
  /// The address of a replaced operator new that was inlined, or 0. The probe tries whether it hands each
  /// request on to a function that is intercepted.
  uint64_t inlined_new;
  uint8_t skips_operators;
  uint8_t detour_count;
  uint8_t unused[6];
  Detour detours[kFunctionCount];
};

}  // namespace cppbench::format::heap
