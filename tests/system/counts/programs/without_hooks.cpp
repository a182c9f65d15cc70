// Its target is excluded, so it stands for a prebuilt library.

namespace app {
__attribute__((noinline)) void never_counted() { asm volatile(""); }
}  // namespace app

void catch_without_hooks(void (*callback)(), int times) {
  for (int time = 0; time < times; ++time) {
    try {
      callback();
    } catch (int) {
      app::never_counted();
    }
  }
}
