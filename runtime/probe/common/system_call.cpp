#include "probe/common/system_call.h"

#include "format/control.h"

#define CPPBENCH_JUMP_OVER_MARK(jump) jump " 1f\n.ascii \"" CPPBENCH_OWN_CALL_MARK "\"\n1:\n"

namespace cppbench::probe {

[[gnu::noinline]] long raw_system_call(long number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
  register long r10 asm("r10") = d;
  register long r8 asm("r8") = e;
  register long r9 asm("r9") = f;
  asm volatile("syscall\n" CPPBENCH_JUMP_OVER_MARK("jmp")
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
#elif defined(__i386__)
  // No register is left for the sixth argument, so it travels in memory beside the number.
  const long pair[2] = {number, f};
  long result = reinterpret_cast<long>(pair);
  asm volatile("push %%ebp\nmov 4(%%eax), %%ebp\nmov (%%eax), %%eax\nint $0x80\n"  //
               CPPBENCH_JUMP_OVER_MARK("jmp") "pop %%ebp"
               : "+a"(result)
               : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
               : "memory");
  return result;
#elif defined(__aarch64__)
  register long x8 asm("x8") = number;
  register long x0 asm("x0") = a;
  register long x1 asm("x1") = b;
  register long x2 asm("x2") = c;
  register long x3 asm("x3") = d;
  register long x4 asm("x4") = e;
  register long x5 asm("x5") = f;
  asm volatile("svc 0\n" CPPBENCH_JUMP_OVER_MARK("b")
               : "+r"(x0)
               : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
               : "memory");
  return x0;
#elif defined(__arm__)
  // The number goes in r7, which Thumb code may keep as its frame pointer.
  register long r6 asm("r6") = number;
  register long r0 asm("r0") = a;
  register long r1 asm("r1") = b;
  register long r2 asm("r2") = c;
  register long r3 asm("r3") = d;
  register long r4 asm("r4") = e;
  register long r5 asm("r5") = f;
  asm volatile("mov ip, r7\nmov r7, r6\nsvc 0\n" CPPBENCH_JUMP_OVER_MARK("b") "mov r7, ip"
               : "+r"(r0)
               : "r"(r6), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5)
               : "ip", "memory");
  return r0;
#else
#error "CppBench's probe supports x86-64, x86, AArch64 and 32-bit Arm"
#endif
}

uint64_t read_clock_ns(int clock) {
  // The kernel's own layout, whatever size the C library gives to time_t.
  struct {
    long seconds;
    long nanoseconds;
  } time{};
  system_call(SYS_clock_gettime, clock, &time);
  return static_cast<uint64_t>(time.seconds) * 1'000'000'000 + time.nanoseconds;
}

}  // namespace cppbench::probe
