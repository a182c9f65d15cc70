#include "probe/hooks/functions.h"

#include "probe/common/memory.h"
#include "probe/hooks/counts_file.h"
#include "probe/hooks/modules.h"

namespace cppbench::probe::hooks {
namespace {

struct KnownFunction {
  uintptr_t address;
  const Module* module;
  KnownFunction* next;  // an older one in the same bucket
  uint32_t id;
};

constexpr uint32_t kBucketBits = 14;
constexpr uint32_t kMostFunctions = 1 << 20;
/// Memory is taken in blocks, since a program that calls mlockall pays for all that is mapped.
constexpr uint32_t kBlockFunctions = 2048;

KnownFunction* buckets[1 << kBucketBits];
KnownFunction* blocks[kMostFunctions / kBlockFunctions];
uint32_t function_count;

KnownFunction*& bucket_of(uintptr_t function) {
  return buckets[static_cast<uint32_t>(function) * 0x9e3779b1 >> (32 - kBucketBits)];
}

const uint32_t* find_from(const KnownFunction* known, uintptr_t function) {
  while (known != nullptr && known->address != function) known = known->next;
  if (known == nullptr) return nullptr;
  const bool replaced =
      known->module != nullptr && __atomic_load_n(&known->module->replaced, __ATOMIC_RELAXED);
  return replaced ? nullptr : &known->id;
}

bool define(KnownFunction& known, trace::Writer* writer) {
  const uintptr_t code = code_address(known.address);
  const Module* module = known.module = module_at(code);
  const uintptr_t address = module != nullptr ? code - module->bias : code;
  if (writer != nullptr) {
    known.id = module != nullptr ? trace::define_function(*writer, module->path, module->build_id,
                                                          module->build_id_size, address)
                                 : trace::define_function(*writer, "", "", 0, address);
    return true;
  }
  known.id = allocate_cells(1);
  if (known.id == 0) return false;
  Cell& cell = cell_at(known.id);
  cell.function.module = module != nullptr ? module->cell : 0;
  cell.function.address = address;
  publish(cell, format::counts::Kind::function);
  return true;
}

/// Null without memory.
KnownFunction* place_of_function(uint32_t index) {
  KnownFunction*& block = blocks[index / kBlockFunctions];
  KnownFunction* known = __atomic_load_n(&block, __ATOMIC_ACQUIRE);
  if (known == nullptr) {
    constexpr size_t kSize = kBlockFunctions * sizeof(KnownFunction);
    auto* fresh = static_cast<KnownFunction*>(map_memory(kSize));
    if (fresh == nullptr) return nullptr;
    if (__atomic_compare_exchange_n(&block, &known, fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
      known = fresh;
    } else {
      unmap(fresh, kSize);
    }
  }
  return known + index % kBlockFunctions;
}

}  // namespace

const uint32_t* known_function_id(uintptr_t function) {
  return find_from(__atomic_load_n(&bucket_of(function), __ATOMIC_ACQUIRE), function);
}

const uint32_t* function_id(uintptr_t function, trace::Writer* writer) {
  KnownFunction*& bucket = bucket_of(function);
  KnownFunction* newest = __atomic_load_n(&bucket, __ATOMIC_ACQUIRE);
  if (const uint32_t* id = find_from(newest, function)) return id;

  KnownFunction fresh{function, nullptr, nullptr, 0};
  if (__atomic_load_n(&function_count, __ATOMIC_RELAXED) >= kMostFunctions || !define(fresh, writer))
    return nullptr;
  const uint32_t index = __atomic_fetch_add(&function_count, 1, __ATOMIC_RELAXED);
  KnownFunction* place = index < kMostFunctions ? place_of_function(index) : nullptr;
  if (place == nullptr) return nullptr;
  KnownFunction& known = *place = fresh;
  for (;;) {
    known.next = newest;
    if (__atomic_compare_exchange_n(&bucket, &newest, &known, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      return &known.id;
    // All threads must agree on one id, or recursion would go unnoticed.
    if (const uint32_t* id = find_from(newest, function)) return id;
  }
}

}  // namespace cppbench::probe::hooks
