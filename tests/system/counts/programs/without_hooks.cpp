// Its target is excluded, so it stands for a prebuilt library.

namespace app {
__attribute__((noinline)) void never_counted() { asm volatile(""); }
}  // namespace app

// TSan does not see the probe's system calls, and would take an address that is mapped again for shared.
extern "C" void __wrap__ZN8cppbench5probe5unmapEPvm(void*, unsigned long) {}

void catch_without_hooks(void (*callback)(), int times) {
  for (int time = 0; time < times; ++time) {
    try {
      callback();
    } catch (int) {
      app::never_counted();
    }
  }
}
