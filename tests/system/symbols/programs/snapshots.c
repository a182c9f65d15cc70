// Writes its own registers and stack to a file, as a sampler would, and its modules to stdout. On x86-64 it
// does so at every instruction; elsewhere a timer interrupts it in each of the places where it waits.
#define _GNU_SOURCE
#include <alloca.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define APART __attribute__((noinline))

extern char** environ;
static int output;
static volatile int recording, waiting, sink;

static void take_snapshot(int number, siginfo_t* info, void* raw) {
  (void)number, (void)info;
  mcontext_t* context = &((ucontext_t*)raw)->uc_mcontext;
#if defined(__x86_64__)
  enum { kTrapFlag = 0x100, kCount = 17, kStackPointer = 7 };
  static const int order[kCount] = {REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI,
                                    REG_RBP, REG_RSP, REG_RIP, REG_R8,  REG_R9,  REG_R10,
                                    REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  uint64_t registers[kCount];
  for (int i = 0; i < kCount; ++i) registers[i] = context->gregs[order[i]];
  context->gregs[REG_EFL] = (context->gregs[REG_EFL] & ~kTrapFlag) | (recording ? kTrapFlag : 0);
#elif defined(__aarch64__)
  enum { kCount = 33, kStackPointer = 31 };
  uint64_t registers[kCount];
  memcpy(registers, (char*)context + offsetof(mcontext_t, regs), sizeof registers);
#else
  enum { kCount = 16, kStackPointer = 13 };
  uint64_t registers[kCount];
  for (int i = 0; i < kCount; ++i) registers[i] = ((unsigned long*)&context->arm_r0)[i];
#endif
  if (!recording) return;
#ifndef __x86_64__
  if (!waiting) return;  // a timer may fire anywhere
#endif
  const uint64_t sizes[] = {kCount, (uintptr_t)environ - registers[kStackPointer]};
  if (write(output, sizes, sizeof sizes) < 0 || write(output, registers, sizeof registers) < 0 ||
      write(output, (void*)(uintptr_t)registers[kStackPointer], sizes[1]) < 0) {
    _exit(1);
  }
  waiting = 0;
}

APART int leaf(int value) {
  for (waiting = 1; waiting;) {
  }
  return value + sink;
}

APART int jumps_to_leaf(int value) { return leaf(value * 3); }
APART int jumps_twice(int value) { return jumps_to_leaf(value + 5); }

APART int realigns(int size) {
  _Alignas(64) volatile char aligned[64];
  volatile char* varying = alloca(size);
  aligned[0] = varying[0] = 1;
  return leaf(aligned[0]) + varying[0];
}

APART int compare(const void* a, const void* b) { return leaf(*(const int*)a) - *(const int*)b; }

APART int uses_libc(void) {
  int values[] = {2, 1};
  qsort(values, 2, sizeof values[0], compare);
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return values[0];
}

APART void on_signal(int number) {
#ifdef __x86_64__
  kill(getpid(), SIGTRAP);  // a handler starts without the trap flag
#endif
  sink += leaf(number) & 0;
}

APART int raises(void) { return kill(getpid(), SIGUSR1) + 1; }

APART int outer(int size) { return jumps_twice(size) + realigns(size) + uses_libc() + raises(); }

#ifdef __aarch64__
// What the kernel's vdso holds, which the emulator lacks.
void return_from_signal(void);
__asm__(".text\nnop\nreturn_from_signal:\nmov x8, #139\nsvc #0");

static void catch_signal(void) {
  const uintptr_t action[] = {(uintptr_t)on_signal, 0x04000000 /* SA_RESTORER */,
                              (uintptr_t)return_from_signal, 0};
  syscall(SYS_rt_sigaction, SIGUSR1, action, 0, 8);
}
#else
static void catch_signal(void) { signal(SIGUSR1, on_signal); }
#endif

static int print_module(struct dl_phdr_info* module, size_t size, void* vdso_copy) {
  (void)size;
  const ElfW(Ehdr)* vdso = (void*)getauxval(AT_SYSINFO_EHDR);
  if (vdso && strstr(module->dlpi_name, "vdso")) {
    FILE* copy = fopen(vdso_copy, "w");
    fwrite(vdso, 1, vdso->e_shoff + vdso->e_shnum * vdso->e_shentsize, copy);
    fclose(copy);
  }
  printf("%llu %s\n", (unsigned long long)module->dlpi_addr, module->dlpi_name);
  return 0;
}

int main(int count, char** arguments) {
  output = open(arguments[1], O_WRONLY | O_CREAT | O_TRUNC, 0600);
  dl_iterate_phdr(print_module, arguments[2]);
  static char other_stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
  struct sigaction action = {.sa_sigaction = take_snapshot, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigfillset(&action.sa_mask);
  sigaction(SIGTRAP, &action, NULL);
  sigaction(SIGALRM, &action, NULL);
  catch_signal();
  recording = 1;
#ifdef __x86_64__
  kill(getpid(), SIGTRAP);
#else
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
#endif
  sink = outer(count * 16);
  recording = 0;
  return 0;
}
