#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

#include "format/probe_ring.h"

/// The agent's recording: the file "facts", which is one Message, and the file "events".
///
/// "events" holds records in time order. Each is its size in four bytes, then numbers and texts: the kind,
/// the time since the record before, pid, tid, CPU plus one, and the fields that EventKind lists.
namespace cppbench::format {

inline constexpr int kRecordingVersion = 1;
inline constexpr char kFactsFile[] = "facts";
inline constexpr char kEventsFile[] = "events";
inline constexpr std::uint32_t kLargestRecord = 4 * kDeepestStack;

enum class EventKind : std::uint8_t {
  run_started,
  forked,  // the parent's pid and tid
  executed,
  named,     // name
  switched,  // ThreadState
  ended,
  mapped,         // start, end, file offset, path, build id
  image,          // path, bytes
  code_loaded,    // start, size, guest address, name, domain
  code_unloaded,  // start, size
  sample,         // RunPhase, weight, stack
  system_call,    // RunPhase, duration, failed, name, stack
  wait,           // RunPhase, duration, stack
  lost,           // count
};

enum class ThreadState : std::uint8_t { running, runnable, blocked };

/// Whether `in_main` is measured is known only at the end: it is not if the program had regions.
enum class RunPhase : std::uint8_t { before_main, in_main, in_region, after_main };

/// A stack is these flags, a label, the kernel's frames after their count, and with `kHasRegisters` two
/// Snapshots: of the Registers and of the stack's memory.
inline constexpr unsigned kHasRegisters = 1;
inline constexpr unsigned kInKernel = 2;

/// Threads share this many pairs of snapshots, by tid, which bounds a reader's memory.
inline constexpr unsigned kSnapshotSlots = 128;

class Encoder {
 public:
  Encoder& number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
    return *this;
  }
  Encoder& text(std::string_view value) {
    number(value.size()).bytes += value;
    return *this;
  }

  std::string bytes;
};

struct DamagedRecord : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw DamagedRecord("a number has no end");
  }
  std::uint64_t number_up_to(std::uint64_t largest) {
    const std::uint64_t value = number();
    if (value > largest) throw DamagedRecord("a number is out of range");
    return value;
  }
  std::string_view text() {
    const std::uint64_t size = number();
    if (size > rest_.size()) throw DamagedRecord("a text is longer than its record");
    const std::string_view value = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return value;
  }

 private:
  std::string_view rest_;
};

/// A range of memory, stored as its differences from the range before. Little of a stack changes between
/// two samples, so one takes about a hundredth of its size.
///
/// It is the address, the size, then pairs of a count of unchanged bytes and a text of changed ones, up to an
/// empty text.
class Snapshot {
 public:
  void encode(std::uint64_t address, std::string_view now, Encoder& out) {
    move_to(address, now.size());
    out.number(address).number(now.size());
    for (std::size_t done = 0;;) {
      const std::size_t first = skip_while(false, now, skip_equal_blocks(now, done));
      const std::size_t last = skip_while(true, now, first);
      out.number(first - done).text(now.substr(first, last - first));
      if (first == last) return;
      std::memcpy(&bytes_[first], &now[first], last - first);
      done = last;
    }
  }

  /// The result lasts until the next call.
  std::string_view decode(Decoder& in) {
    const std::uint64_t address = in.number();
    move_to(address, in.number_up_to(kDeepestStack));
    for (std::size_t done = 0;;) {
      done += in.number_up_to(bytes_.size() - done);
      const std::string_view changed = in.text();
      if (changed.empty()) return bytes_;
      if (changed.size() > bytes_.size() - done) throw DamagedRecord("a stack is longer than its size");
      std::memcpy(&bytes_[done], changed.data(), changed.size());
      done += changed.size();
    }
  }

 private:
  /// Keeps what the two ranges have in common, and fills the rest with zeros.
  void move_to(std::uint64_t address, std::size_t size) {
    if (address >= address_) {
      bytes_.erase(0, std::min<std::uint64_t>(address - address_, bytes_.size()));
    } else if (address_ - address < size) {
      bytes_.insert(0, address_ - address, '\0');
    } else {
      bytes_.clear();
    }
    bytes_.resize(size);
    address_ = address;
  }

  std::size_t skip_equal_blocks(std::string_view now, std::size_t at) const {
    constexpr std::size_t kBlock = 256;
    while (now.size() - at >= kBlock && std::memcmp(&bytes_[at], &now[at], kBlock) == 0) at += kBlock;
    return at;
  }

  std::size_t skip_while(bool changed, std::string_view now, std::size_t at) const {
    constexpr std::size_t kWord = 8;
    while (now.size() - at >= kWord && (std::memcmp(&bytes_[at], &now[at], kWord) != 0) == changed)
      at += kWord;
    // A last, partial word always counts as changed.
    return changed && now.size() - at < kWord ? now.size() : at;
  }

  std::uint64_t address_ = 0;
  std::string bytes_;
};

struct SnapshotSlot {
  Snapshot registers;
  Snapshot memory;
};

}  // namespace cppbench::format
