#include "probe/hooks/startup.h"

#include "probe/common/session.h"
#include "probe/hooks/counts_file.h"
#include "probe/hooks/entry_points.h"
#include "probe/hooks/modules.h"
#include "probe/hooks/threads.h"

namespace cppbench::probe::hooks {
namespace {

struct EarlyCalls {
  uintptr_t function;
  uint64_t count;
};

// There is only one thread that early.
EarlyCalls early_calls[1024];
uint64_t lost_early_calls;
bool early_calls_taken;
bool start_began;

void record_early_calls() {
  note_lost_calls(lost_early_calls);
  const HeldTracker tracker;
  for (const EarlyCalls& early : early_calls) {
    if (early.function == 0) break;
    Edge* edge = tracker ? tracker->edges.find_or_add(format::counts::kUnknownParent, early.function, nullptr)
                         : nullptr;
    if (edge != nullptr) {
      edge->calls[0] += early.count;
    } else {
      note_lost_calls(early.count);
    }
  }
}

bool prepare() {
  if (pass() != Pass::timeline && (pass() != Pass::counts || !open_counts_file())) return false;
  if (!prepare_threads()) return false;
  find_new_modules();
  return true;
}

void start() {
  if (start_began) return;
  start_began = true;
  const bool ready = prepare();
  early_calls_taken = true;
  if (!ready) return;
  __atomic_store_n(&generation, kGenerationStep, __ATOMIC_RELEASE);
  if (pass() == Pass::counts) record_early_calls();
}

// Earlier than the constructors of any library. Where that is ignored, the first shim starts the hooks.
[[gnu::used, gnu::section(".preinit_array")]] void (*start_before_constructors)() = start;

}  // namespace

void count_early_call(uintptr_t function) {
  if (early_calls_taken) return note_lost_calls(1);
  for (EarlyCalls& early : early_calls) {
    if (early.function != 0 && early.function != function) continue;
    early.function = function;
    ++early.count;
    return;
  }
  ++lost_early_calls;
}

}  // namespace cppbench::probe::hooks

void cppbench_module_loaded(const void* address) {
  using namespace cppbench::probe::hooks;
  start();
  if (__atomic_load_n(&generation, __ATOMIC_RELAXED) == 0) return;
  if (find_new_modules()) __atomic_fetch_add(&generation, kGenerationStep, __ATOMIC_RELEASE);
  const Module* module = module_at(reinterpret_cast<uintptr_t>(address));
  if (module != nullptr && module->cell != 0) cell_at(module->cell).module.has_hooks = 1;
}
