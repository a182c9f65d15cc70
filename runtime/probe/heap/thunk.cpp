// The way from a function of the executable to its hook; see format/heap_plan.h.
//
// A caller that was compiled beside such a function knows which registers it leaves alone, and may keep
// values in them although the calling convention says otherwise. So the thunk preserves them all.
#include "format/heap_plan.h"

static_assert(cppbench::format::heap::kFunctionCount * cppbench::format::heap::kRoomSize <= 4096);

#define CPPBENCH_FUNCTION(name, body)                                                                   \
  ".pushsection .text\n.balign 16\n.globl " name "\n.hidden " name "\n.type " name ", %function\n" name \
  ":\n" body ".size " name ", . - " name "\n.popsection\n"

#if defined(__x86_64__) || defined(__aarch64__)
asm(CPPBENCH_FUNCTION(CPPBENCH_HEAP_ROOM, ".space 4096\n"));
#else
extern "C" [[gnu::visibility("hidden")]] void cppbench_heap_room() {}  // the helper plans no detours here
#endif

#if defined(__x86_64__)
asm(CPPBENCH_FUNCTION(CPPBENCH_HEAP_THUNK, R"(
  .cfi_startproc
  .cfi_def_cfa_offset 16
  push %rbp
  .cfi_def_cfa_offset 24
  .cfi_offset %rbp, -24
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp name, r11, r10, r9, r8, rcx, rdx, rsi, rdi
    push %\name
  .endr
  mov 8(%rbp), %rdi
  mov %rsp, %rsi
  mov %rax, %rdx
  sub $256, %rsp
  and $-16, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\number, 16 * \number(%rsp)
  .endr
  call cppbench_heap_enter
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps 16 * \number(%rsp), %xmm\number
  .endr
  lea -64(%rbp), %rsp
  .irp name, rdi, rsi, rdx, rcx, r8, r9, r10, r11, rbp
    pop %\name
  .endr
  .cfi_def_cfa %rsp, 16
  add $8, %rsp
  .cfi_def_cfa_offset 8
  ret
  .cfi_endproc
)"));
#elif defined(__aarch64__)
asm(CPPBENCH_FUNCTION(CPPBENCH_HEAP_THUNK, R"(
  .cfi_startproc
  sub sp, sp, 672
  .cfi_def_cfa_offset 672
  stp x29, x30, [sp]
  .cfi_offset x29, -672
  .cfi_offset x30, -664
  mov x29, sp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    str x\number, [sp, 16 + 8 * \number]
  .endr
  str x18, [sp, 144]
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    str q\number, [sp, 160 + 16 * \number]
  .endr
  .irp number, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    str q\number, [sp, 160 + 16 * \number]
  .endr
  mov x2, x0
  add x1, sp, 16
  mov x0, x16
  bl cppbench_heap_enter
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    ldr q\number, [sp, 160 + 16 * \number]
  .endr
  .irp number, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    ldr q\number, [sp, 160 + 16 * \number]
  .endr
  ldr x18, [sp, 144]
  .irp number, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    ldr x\number, [sp, 16 + 8 * \number]
  .endr
  ldp x29, x30, [sp]
  add sp, sp, 672
  .cfi_def_cfa_offset 0
  ret
  .cfi_endproc
)"));
#endif
