#pragma once

#include <stdint.h>

/// The file "counts" in a recording folder: an array of cells that every thread and process of a run shares.
/// A cell refers to another by its index. Its kind is written last, so a crash leaves no half cell.
namespace cppbench::format::counts {

inline constexpr char kFile[] = "counts";
inline constexpr uint32_t kMagic = 0x4342544e;
inline constexpr uint32_t kVersion = 1;

/// The probe setting that replaces kDefaultContextLimit.
inline constexpr char kContextLimitSetting[] = "MAX_CONTEXTS";
inline constexpr uint32_t kDefaultContextLimit = 1'000'000;

/// Calls that are nested deeper have no context.
inline constexpr uint32_t kMostFrames = 4 << 20;

/// The header lies over the first cells.
inline constexpr uint32_t kHeaderCells = 4;

struct alignas(8) Header {
  uint32_t magic;
  uint32_t version;
  uint32_t used_cells;  // after the header; some of them stay empty
  uint32_t contexts;
  uint32_t context_limit;
  uint32_t limit_reached;
  uint32_t deepest;  // calls were nested at least this deep
  uint32_t unused;
  uint64_t lost_calls;  // for want of memory or disk space
};

enum class Kind : uint8_t { empty, module, text, function, context };

/// A loaded binary. The text cells that follow hold its path and then its build id.
struct Module {
  Kind kind;
  uint8_t has_hooks;
  uint16_t build_id_size;
  uint32_t path_size;
};

struct Text {
  Kind kind;
  char bytes[31];
};

struct alignas(8) Function {
  Kind kind;
  uint8_t unused[3];
  uint32_t module;   // 0: it lies in no binary that the probe knows
  uint64_t address;  // in the module's own ELF addresses
};

/// Two parents that are no cells.
inline constexpr uint32_t kThreadRoot = 0;
inline constexpr uint32_t kUnknownParent = 1;

struct alignas(8) Context {
  Kind kind;
  uint8_t claimed;
  uint8_t unused[2];
  uint32_t parent;
  uint32_t function;
  alignas(8) uint64_t calls[2];  // outside CPPBENCH_START and CPPBENCH_STOP, and inside
};

union Cell {
  Kind kind;
  Module module;
  Text text;
  Function function;
  Context context;
};
static_assert(sizeof(Cell) == 32 && sizeof(Header) == 40);

}  // namespace cppbench::format::counts
