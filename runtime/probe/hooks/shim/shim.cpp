// Linked into every binary of the instrumented variant. It makes a shared library complete for
// --no-undefined, tells the probe when the library is loaded, and lets hooked code run in a program that has
// no probe, such as a generator that the build runs.

#include "probe/hooks/entry_points.h"

#pragma weak cppbench_enter
#pragma weak cppbench_leave
#pragma weak cppbench_module_loaded
#pragma weak cppbench_call_depth
#pragma weak cppbench_unwound_to
#pragma weak cppbench_before_setjmp
#pragma weak cppbench_before_longjmp
#pragma weak cppbench_before_vfork

// Each binary calls its own. They are not hidden: gold warns of a hidden symbol in the export list, and GNU
// ld refuses a hidden wrapper if any shared library uses the wrapped function.
#define CPPBENCH_LOCAL extern "C" __attribute__((visibility("protected")))

// In the executable the probe replaces these. Under their own names GCC would ignore the visibility.
CPPBENCH_LOCAL __attribute__((weak)) void cppbench_shim_enter(void*, void*) asm("__cyg_profile_func_enter");
CPPBENCH_LOCAL __attribute__((weak)) void cppbench_shim_leave(void*, void*) asm("__cyg_profile_func_exit");

void cppbench_shim_enter(void* function, void* call_site) {
  if (cppbench_enter)
    cppbench_enter(function, call_site, CPPBENCH_CALLER_STACK(), __builtin_return_address(0));
}

void cppbench_shim_leave(void* function, void* /*call_site*/) {
  if (cppbench_leave) cppbench_leave(function);
}

// The helper adds calls of these two to what Clang compiles.
CPPBENCH_LOCAL uint32_t cppbench_shim_call_depth() { return cppbench_call_depth ? cppbench_call_depth() : 0; }

CPPBENCH_LOCAL void cppbench_shim_unwound_to(uint32_t depth) {
  if (cppbench_unwound_to) cppbench_unwound_to(depth);
}

static void cppbench_shim_announce() {
  if (cppbench_module_loaded) cppbench_module_loaded(reinterpret_cast<const void*>(cppbench_shim_announce));
}
// It runs before any constructor of the binary's own.
__attribute__((used, section(".init_array.00001"))) static void (*announce_first)() = cppbench_shim_announce;

// A function that returns twice must be called from its caller's own frame. So its wrapper calls `before`
// with the first argument, and jumps with both arguments to the address that comes back.
#if defined(__x86_64__)
#define CPPBENCH_CALL_THEN_JUMP(before)                                        \
  "push %rdi\n.cfi_adjust_cfa_offset 8\npush %rsi\n.cfi_adjust_cfa_offset 8\n" \
  "push %rsi\n.cfi_adjust_cfa_offset 8\ncall " before                          \
  "\npop %rsi\n.cfi_adjust_cfa_offset -8\n"                                    \
  "pop %rsi\n.cfi_adjust_cfa_offset -8\npop %rdi\n.cfi_adjust_cfa_offset -8\njmp *%rax\n"
#elif defined(__i386__)
#define CPPBENCH_CALL_THEN_JUMP(before)                                                \
  "sub $8, %esp\n.cfi_adjust_cfa_offset 8\npushl 12(%esp)\n.cfi_adjust_cfa_offset 4\n" \
  "call " before "\nadd $12, %esp\n.cfi_adjust_cfa_offset -12\njmp *%eax\n"
#elif defined(__aarch64__)
#define CPPBENCH_CALL_THEN_JUMP(before)                                                         \
  "stp x0, x1, [sp, #-32]!\n.cfi_def_cfa_offset 32\nstr x30, [sp, #16]\n.cfi_offset x30, -16\n" \
  "bl " before                                                                                  \
  "\nmov x16, x0\nldr x30, [sp, #16]\n.cfi_restore x30\nldp x0, x1, [sp], #32\n"                \
  ".cfi_def_cfa_offset 0\nbr x16\n"
#elif defined(__arm__)
#define CPPBENCH_CALL_THEN_JUMP(before)                                           \
  "push {r0, r1, r2, lr}\n.cfi_def_cfa_offset 16\n.cfi_offset lr, -4\nbl " before \
  "\n"                                                                            \
  "mov ip, r0\npop {r0, r1, r2, lr}\n.cfi_def_cfa_offset 0\n.cfi_restore lr\nbx ip\n"
#endif

#define CPPBENCH_WRAP(name, listener, ...)                                                                \
  extern "C" void __real_##name();                                                                        \
  CPPBENCH_LOCAL __attribute__((used)) void* cppbench_shim_before_##name([[maybe_unused]] void* buffer) { \
    if (listener) listener(__VA_ARGS__);                                                                  \
    return reinterpret_cast<void*>(__real_##name);                                                        \
  }                                                                                                       \
  asm(".pushsection .text\n.p2align 2\n.weak __wrap_" #name "\n.protected __wrap_" #name                  \
      "\n"                                                                                                \
      ".type __wrap_" #name ", %function\n__wrap_" #name ":\n.cfi_startproc\n" CPPBENCH_CALL_THEN_JUMP(   \
          "cppbench_shim_before_" #name) ".cfi_endproc\n.size __wrap_" #name ", . - __wrap_" #name        \
                                         "\n.popsection")

CPPBENCH_WRAP(setjmp, cppbench_before_setjmp, buffer);
CPPBENCH_WRAP(_setjmp, cppbench_before_setjmp, buffer);
CPPBENCH_WRAP(longjmp, cppbench_before_longjmp, buffer);
CPPBENCH_WRAP(_longjmp, cppbench_before_longjmp, buffer);
CPPBENCH_WRAP(siglongjmp, cppbench_before_longjmp, buffer);
CPPBENCH_WRAP(vfork, cppbench_before_vfork);
#ifdef __GLIBC__
CPPBENCH_WRAP(__sigsetjmp, cppbench_before_setjmp, buffer);
CPPBENCH_WRAP(__longjmp_chk, cppbench_before_longjmp, buffer);
#else
CPPBENCH_WRAP(sigsetjmp, cppbench_before_setjmp, buffer);
#endif
