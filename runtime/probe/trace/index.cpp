#include "probe/trace/index.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "probe/common/memory.h"
#include "probe/common/session.h"
#include "probe/common/system_call.h"
#include "probe/trace/ticks.h"

namespace cppbench::probe::trace {
namespace {

using format::trace::Definition;
using format::trace::IndexHeader;
using format::trace::kUnnamed;

IndexHeader* mapped_index = nullptr;
IndexHeader private_index;

/// Open addressing by hash. A slot whose id is still 0 is being filled by another thread.
struct alignas(8) NameSlot {
  uint64_t hash;
  uint32_t id;
};
constexpr uint32_t kNameSlots = 1U << 16;
constexpr uint32_t kMostNames = 50000;
NameSlot name_slots[kNameSlots];
uint32_t names_added = 0;

void start_index(IndexHeader& index) {
  // Every process writes the same two numbers, and the first one chooses the clock.
  index.magic = format::trace::kIndexMagic;
  index.version = format::trace::kVersion;
  if (index.clock != format::trace::Clock::undecided) return;
  auto undecided = format::trace::Clock::undecided;
  auto chosen = steadiest_clock();
  if (__atomic_compare_exchange(&index.clock, &undecided, &chosen, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED)) {
    index.run = read_clock_ns(CLOCK_REALTIME);
  }
}

uint64_t parse_digits(const char* text, size_t most, unsigned base) {
  uint64_t number = 0;
  for (size_t i = 0; i < most && text[i] != '\0'; ++i) {
    number = number * base + static_cast<unsigned>(text[i] >= 'a' ? text[i] - 'a' + 10 : text[i] - '0');
  }
  return number;
}

size_t text_size(const char* text, size_t most) {
  // Volatile keeps the compiler from calling strlen, which may not be relocated yet.
  const volatile char* letters = text;
  size_t size = 0;
  while (size < most && letters[size] != '\0') ++size;
  return size;
}

/// Growing a file past this would raise SIGXFSZ.
uint64_t file_size_limit() {
  uint64_t limits[2] = {~uint64_t{0}, 0};
  system_call(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, limits);
  return limits[0];
}

uint32_t define(Definition::Kind kind, uint32_t& counter, Bytes build_id, Bytes text, uint64_t elf_address) {
  if (&run_index() == &private_index) return kUnnamed;
  const Definition definition = {kind, static_cast<uint8_t>(build_id.size), static_cast<uint16_t>(text.size),
                                 __atomic_add_fetch(&counter, 1, __ATOMIC_RELAXED), elf_address};
  const Bytes parts[] = {{&definition, sizeof definition}, {build_id.data, definition.build_id_size}, text};
  return append_to_file(format::trace::kIndexFile, parts, 3) ? definition.id : kUnnamed;
}

}  // namespace

IndexHeader& run_index() {
  IndexHeader* index = __atomic_load_n(&mapped_index, __ATOMIC_ACQUIRE);
  if (index != nullptr) return *index;
  index = static_cast<IndexHeader*>(map_file(format::trace::kIndexFile, 0, sizeof(IndexHeader)));
  if (index == nullptr) index = &private_index;
  start_index(*index);
  // Threads that race here map the same file, so whichever mapping stays is as good.
  __atomic_store_n(&mapped_index, index, __ATOMIC_RELEASE);
  return *index;
}

bool claim_bytes(uint64_t size) {
  const char* limit = setting(format::trace::kLimitSetting);
  const uint64_t claimed = __atomic_add_fetch(&run_index().bytes, size, __ATOMIC_RELAXED);
  return limit == nullptr || claimed <= parse_digits(limit, 19, 10);
}

bool append_to_file(const char* name, const Bytes* parts, int count) {
  const long file = open_in_folder(name, O_WRONLY | O_APPEND);
  if (failed(file)) return false;
  size_t size = 0;
  for (int i = 0; i < count; ++i) size += parts[i].size;
  const auto end = static_cast<unsigned long>(system_call(SYS_lseek, file, 0, SEEK_END));
  // Bytes has the layout of iovec.
  const bool written = uint64_t{end} + size <= file_size_limit() &&
                       system_call(SYS_writev, file, parts, count) == static_cast<long>(size);
  system_call(SYS_close, file);
  return written;
}

bool is_left_out(const char* module_path, uint64_t elf_address) {
  constexpr size_t kKeyDigits = 16;
  const char* keys = setting(format::trace::kLeftOutSetting);
  if (keys == nullptr) return false;
  const uint64_t wanted = format::trace::function_key(module_path, elf_address);
  size_t low = 0;
  size_t high = text_size(keys, ~size_t{0}) / kKeyDigits;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    const uint64_t key = parse_digits(keys + middle * kKeyDigits, kKeyDigits, 16);
    if (key == wanted) return true;
    if (key < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return false;
}

uint32_t add_function(const char* module_path, Bytes build_id, uint64_t elf_address) {
  const Bytes path = {module_path, text_size(module_path, UINT16_MAX)};
  return define(Definition::Kind::function, run_index().functions, build_id, path, elf_address);
}

uint32_t add_name(const char* name, uint64_t hash) {
  const Bytes text = {name, text_size(name, format::trace::kLongestName)};
  const uint32_t id = define(Definition::Kind::name, run_index().names, {"", 0}, text, 0);
  __atomic_add_fetch(&names_added, 1, __ATOMIC_RELAXED);
  for (uint32_t probe = 0; probe < kNameSlots; ++probe) {
    NameSlot& slot = name_slots[(hash + probe) % kNameSlots];
    uint64_t empty = 0;
    if (!__atomic_compare_exchange_n(&slot.hash, &empty, hash, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      continue;
    }
    __atomic_store_n(&slot.id, id, __ATOMIC_RELAXED);
    break;
  }
  return id;
}

bool find_name(uint64_t hash, uint32_t& id) {
  for (uint32_t probe = 0; probe < kNameSlots; ++probe) {
    const NameSlot& slot = name_slots[(hash + probe) % kNameSlots];
    const uint64_t held = __atomic_load_n(&slot.hash, __ATOMIC_RELAXED);
    if (held == 0) break;
    id = __atomic_load_n(&slot.id, __ATOMIC_RELAXED);
    if (held == hash && id != kUnnamed) return true;
  }
  id = kUnnamed;
  return __atomic_load_n(&names_added, __ATOMIC_RELAXED) >= kMostNames;
}

}  // namespace cppbench::probe::trace
