#include "probe/heap/hooks.h"

#include <string.h>
#include <sys/mman.h>

#include "probe/heap/recorder.h"

namespace cppbench::probe::heap {

Definition in_library[file::kFunctionCount];
Definition in_executable[file::kFunctionCount];
unsigned trial_allocations;

namespace {

using file::Action;
using Word = uintptr_t;

bool in_trial;

/// Marks the time that a thread spends in an intercepted function, so that what this calls in turn is not
/// counted again. An exception or a longjmp may leave without clearing the mark. So the mark is a word on the
/// stack, and holds only for calls below it, while it is intact.
class OuterCall {
 public:
  OuterCall() {
    if (!process.is_recording) return;
    Thread* thread = this_thread();
    if (thread == nullptr) return;
    const volatile Word* outer = thread->outer_call;
    if (outer != nullptr && address_of(&mark_) < address_of(outer) && *outer == ~address_of(outer)) return;
    mark_ = ~address_of(&mark_);
    thread->outer_call = &mark_;
    thread_ = thread;
  }
  OuterCall(const OuterCall&) = delete;
  ~OuterCall() {
    if (thread_ != nullptr) thread_->outer_call = nullptr;
  }

  /// Null if this call is part of another.
  Thread* thread() const { return thread_; }

 private:
  static Word address_of(const volatile Word* word) { return reinterpret_cast<Word>(word); }

  Thread* thread_ = nullptr;
  volatile Word mark_;
};

// Every function takes words in the same registers or stack slots, and ignores those that it does not have.
Word call_real(const Definition& definition, Word a, Word b, Word c) {
  return reinterpret_cast<Word (*)(Word, Word, Word)>(definition.real)(a, b, c);
}

/// mmap64 takes as many as 8 on a 32-bit machine.
Word call_real(const Definition& definition, const Word* words) {
  return reinterpret_cast<Word (*)(Word, Word, Word, Word, Word, Word, Word, Word)>(definition.real)(
      words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7]);
}

size_t size_asked(const file::Function& function, Word a, Word b, Word c) {
  const Word words[] = {a, b, c};
  size_t size = words[function.size];
  const bool overflows =
      function.count != file::kNoArgument && __builtin_mul_overflow(size, words[function.count], &size);
  return overflows ? SIZE_MAX : size;
}

[[gnu::noinline]] Word allocate(Word a, Word b, Word c, const Definition& definition) {
  const OuterCall call;
  const Word result = call_real(definition, a, b, c);
  if (call.thread() == nullptr) return result;
  const file::Function& function = *definition.function;
  Word address = result;
  if (function.action == Action::allocate_into)
    address = static_cast<int>(result) == 0 ? *reinterpret_cast<Word*>(a) : 0;
  if (address == 0) return result;
  if (in_trial) {
    ++trial_allocations;
    return result;
  }
  const size_t size = function.action == Action::duplicate
                          ? strlen(reinterpret_cast<const char*>(address)) + 1
                          : size_asked(function, a, b, c);
  record_allocation({*call.thread(), own_registers(), definition.entry, __builtin_return_address(0)}, address,
                    size);
  return result;
}

// A block leaves the table before the allocator has it back, and can give its address to another thread.
[[gnu::noinline]] Word release(Word a, Word b, Word c, const Definition& definition) {
  const OuterCall call;
  Block* block = call.thread() != nullptr && a != 0 ? process.blocks.take(a) : nullptr;
  if (in_trial) {
    if (block != nullptr) block->site->runtime_bytes += block->size;
    return 0;
  }
  if (block != nullptr) record_release(*call.thread(), *block, Account::Ending::released);
  return call_real(definition, a, b, c);
}

[[gnu::noinline]] Word resize(Word a, Word b, Word c, const Definition& definition) {
  const OuterCall call;
  if (call.thread() == nullptr || in_trial) return call_real(definition, a, b, c);
  const size_t size = size_asked(*definition.function, a, b, c);
  Block* old = a != 0 ? process.blocks.take(a) : nullptr;
  const Word address = call_real(definition, a, b, c);
  if (old != nullptr && address == 0 && size != 0) {
    process.blocks.insert(*old);
  } else if (old != nullptr) {
    record_release(*call.thread(), *old,
                   size > old->size ? Account::Ending::outgrown : Account::Ending::released);
  }
  if (address != 0)
    record_allocation({*call.thread(), own_registers(), definition.entry, __builtin_return_address(0)},
                      address, size);
  return address;
}

// A mapping that cannot be accessed only reserves addresses.
[[gnu::noinline]] Word change_mappings(const Word* words, const Definition& definition) {
  const OuterCall call;
  if (call.thread() == nullptr || in_trial) return call_real(definition, words);
  Thread& thread = *call.thread();
  const Action action = definition.function->action;
  if (action == Action::unmap) record_unmapping(thread, words[0], words[1]);
  const Word result = call_real(definition, words);
  if (action == Action::unmap || result == reinterpret_cast<Word>(MAP_FAILED)) return result;

  const size_t size = words[definition.function->size];
  const bool counts = action == Action::remap ? record_unmapping(thread, words[0], words[1])
                                              : static_cast<int>(words[2]) != PROT_NONE;
  if (action == Action::remap || (words[3] & MAP_FIXED) != 0) record_unmapping(thread, result, size);
  if (counts)
    record_mapping({thread, own_registers(), definition.entry, __builtin_return_address(0)}, result, size);
  return result;
}

// This is no outer call: the library's destructors release memory.
Word unload(Word a, Word b, Word c, const Definition& definition) {
  const Word result = call_real(definition, a, b, c);
  if (!in_trial) scan_code();
  return result;
}

constexpr bool changes_mappings(Action action) {
  return action == Action::map || action == Action::remap || action == Action::unmap;
}

constexpr auto handler_of(Action action) {
  return action == Action::release  ? release
         : action == Action::resize ? resize
         : action == Action::unload ? unload
                                    : allocate;
}

template <size_t kFunction>
Word hook(Word a, Word b, Word c) {
  constexpr auto kHandler = handler_of(file::kFunctions[kFunction].action);
  return kHandler(a, b, c, in_library[kFunction]);
}

template <size_t kFunction>
Word mapping_hook(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h) {
  const Word words[] = {a, b, c, d, e, f, g, h};
  return change_mappings(words, in_library[kFunction]);
}

template <size_t kFunction = 0>
Word find_hook(size_t function) {
  if constexpr (kFunction == file::kFunctionCount) {
    return 0;
  } else if (function != kFunction) {
    return find_hook<kFunction + 1>(function);
  } else if constexpr (changes_mappings(file::kFunctions[kFunction].action)) {
    return reinterpret_cast<Word>(mapping_hook<kFunction>);
  } else {
    return reinterpret_cast<Word>(hook<kFunction>);
  }
}

}  // namespace

uintptr_t hook_for(size_t function) { return find_hook(function); }

void begin_trial() { in_trial = true; }

}  // namespace cppbench::probe::heap

uintptr_t cppbench_heap_enter(size_t function, const uintptr_t* arguments, uintptr_t unchanged) {
  using namespace cppbench::probe::heap;
  const Definition& definition = in_executable[function];
  const Action action = definition.function->action;
  if (changes_mappings(action)) return change_mappings(arguments, definition);
  const Word result = handler_of(action)(arguments[0], arguments[1], arguments[2], definition);
  return action == Action::release ? unchanged : result;
}
