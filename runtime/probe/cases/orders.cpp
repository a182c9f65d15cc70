#include "probe/cases/orders.h"

#include <fcntl.h>
#include <sys/uio.h>

#include "probe/common/memory.h"
#include "probe/common/session.h"
#include "probe/common/system_call.h"

namespace cppbench::probe::cases {
namespace {

using format::cases::Order;

struct SeenKey {
  uint64_t hash;
  uint64_t times;
};

constexpr size_t kSeenKeySlots = size_t{1} << 17;
static_assert(kSeenKeySlots > format::cases::kMostCases);
SeenKey* seen_keys;
uint32_t cases_reached;
const Order* orders;

/// FNV-1a, with a last step that lets every byte reach the low bits.
uint64_t hash_of(const char* key) {
  uint64_t hash = 0xcbf29ce484222325;
  for (; *key != '\0'; ++key) hash = (hash ^ static_cast<unsigned char>(*key)) * 0x100000001b3;
  return hash ^ hash >> 32;
}

uint64_t times_seen_before(uint64_t hash) {
  size_t index = hash % kSeenKeySlots;
  while (seen_keys[index].times != 0 && seen_keys[index].hash != hash) index = (index + 1) % kSeenKeySlots;
  seen_keys[index].hash = hash;
  return seen_keys[index].times++;
}

const Order* find_order(uint64_t id) {
  for (size_t low = 0, high = control().case_orders; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (orders[middle].id == id) return &orders[middle];
    if (orders[middle].id < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return nullptr;
}

}  // namespace

Order order_for(const char* key) {
  if (seen_keys == nullptr) {
    seen_keys = static_cast<SeenKey*>(map_memory(kSeenKeySlots * sizeof(SeenKey)));
    orders = static_cast<const Order*>(
        map_file(format::cases::kOrdersFile, 0, control().case_orders * sizeof(Order)));
  }
  // The helper will miss the case's results, and say so.
  if (seen_keys == nullptr || orders == nullptr) return {};
  if (cases_reached == format::cases::kMostCases) return {};
  ++cases_reached;

  const uint64_t hash = hash_of(key);
  const uint64_t id = hash + times_seen_before(hash) * 0x9e3779b97f4a7c15;
  const Order* found = find_order(id);
  if (found == nullptr) found = find_order(format::cases::kEveryOtherCase);
  Order order = found != nullptr ? *found : Order{};
  order.id = id;
  return order;
}

void append_to_log(const format::cases::EntryHeader& header, const void* text) {
  const long file = open_in_folder(format::cases::kLogFile, O_WRONLY | O_CREAT | O_APPEND);
  if (failed(file)) return;
  const iovec parts[] = {{const_cast<format::cases::EntryHeader*>(&header), sizeof header},
                         {const_cast<void*>(text), header.text_size}};
  system_call(SYS_writev, file, parts, 2);
  system_call(SYS_close, file);
}

}  // namespace cppbench::probe::cases
