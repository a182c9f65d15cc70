#pragma once

#include <stdint.h>

/// The file "heap" in a recording folder, which all processes of a run share. It holds sums by stack and no
/// events, and the sums are right at every moment, so a crash loses nothing.
///
/// After the header's block come blocks of records. A record's kind is written last. An empty kind means that
/// the next record begins at the next multiple of kBlockSize.
namespace cppbench::format::heap {

inline constexpr char kFile[] = "heap";
inline constexpr uint32_t kMagic = 0x43424801;  // the low byte is the version
inline constexpr uint32_t kBlockSize = 64 * 1024;

enum class Problem : uint32_t {
  none,
  no_room,       // memory or disk space ran out, and something went uncounted
  sealed_code,   // the system would not let the probe redirect the allocator
  no_allocator,  // nothing defines malloc
};

struct alignas(8) Header {
  uint32_t magic;
  uint32_t used_blocks;  // after the header's
  uint32_t numbers;      // the last that was given to a module or a book
  Problem problem;
  uint32_t stacks_shortened;  // the file grew so large that new stacks keep only their inner frames
  uint32_t new_hands_on;      // the answer to Plan::inlined_new
};

enum class Kind : uint32_t { empty, module, book, account, site };

struct RecordHead {
  Kind kind;
  uint32_t size;  // with the head and whatever follows the record; a multiple of 8
};

/// Code is known by its place: a module's number above these bits, and the offset into the module below.
inline constexpr int kOffsetBits = 36;

/// An executable segment of a loaded binary. Its path follows, and then its build id.
struct alignas(8) Module {
  RecordHead head;
  uint32_t number;
  uint16_t path_size;
  uint16_t build_id_size;
  uint64_t file_offset;
  uint64_t size;
};

/// One kind of memory of one process. Each book has a peak of its own.
struct alignas(8) Book {
  RecordHead head;
  uint32_t number;
  uint8_t is_mapped;  // from mmap, and not from the allocator
  uint8_t in_region;  // taken between CPPBENCH_START and CPPBENCH_STOP, or in a case's loop
  /// Every thread reads `peaks` all the time, so it shares no cache line with the records that one writes.
  uint8_t gap_before[58];
  uint64_t peaks;  // how often the peak has risen
  uint8_t gap_after[56];
};

/// Class 0 holds sizes of 0 and 1, and class n those above 2^(n-1) up to 2^n.
inline constexpr int kSizeClasses = 48;
inline constexpr int kSpans = 256;

/// What one thread allocated in one book, whoever released it.
struct alignas(8) Account {
  struct SizeClass {
    uint64_t allocations;
    uint64_t bytes;
  };
  /// The live bytes during a stretch of time. When the spans run out, each two become one.
  struct Span {
    uint64_t most;
    uint64_t last;
  };

  RecordHead head;
  uint32_t book;
  uint16_t used_spans;
  uint16_t span_shift;  // a span lasts 2 to this power nanoseconds
  uint64_t live_bytes;
  SizeClass sizes[kSizeClasses];
  Span spans[kSpans];
};

/// What one thread allocated with one stack. The places of its frames follow: first the allocator's entry,
/// then return addresses. A stack that was cut short ends with 0.
struct alignas(8) Site {
  RecordHead head;
  uint32_t book;
  uint32_t frames;
  uint64_t allocations;
  uint64_t bytes;
  uint64_t short_lived;
  uint64_t live_bytes;
  /// A new peak visits no site. Instead a site notes its live bytes when it first changes afterwards.
  uint64_t noted_peak;
  uint64_t noted_bytes;
  uint64_t runtime_bytes;  // of those live at the exit: what the C and C++ libraries keep for themselves

  uint64_t bytes_at_peak(const Book& its_book) const {
    return noted_peak == its_book.peaks ? noted_bytes : live_bytes;
  }
};

}  // namespace cppbench::format::heap
