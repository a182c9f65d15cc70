#pragma once

#include <stddef.h>
#include <stdint.h>

/// The stack pointer with which the enclosing function was called. Clang's DWARF CFA on Arm is not that.
#if defined(__clang__) && defined(__aarch64__)
#define CPPBENCH_CALLER_STACK() reinterpret_cast<uintptr_t>(__builtin_sponentry())
#elif defined(__clang__) && defined(__arm__)
#define CPPBENCH_CALLER_STACK() (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) + 8)
#else
#define CPPBENCH_CALLER_STACK() reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa())
#endif

/// What the executable exports to the shim that every binary of the instrumented variant holds.
#pragma GCC visibility push(default)
extern "C" {

/// The hooks, for a shared library. `stack` and `hook_site` say from where its entry hook was called.
void cppbench_enter(void* function, void* call_site, uintptr_t stack, void* hook_site);
void cppbench_leave(void* function);

/// The binary that holds `address` has hooks, and is about to run its constructors.
void cppbench_module_loaded(const void* address);

/// How many calls are active, and that an exception has ended all but so many.
uint32_t cppbench_call_depth();
void cppbench_unwound_to(uint32_t depth);

void cppbench_before_setjmp(const void* buffer);
void cppbench_before_longjmp(const void* buffer);
void cppbench_before_vfork();
}
#pragma GCC visibility pop
