// One function for each way in which samples and counts can disagree.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

volatile unsigned long sink;

[[gnu::always_inline]] inline void inlined_spin(int rounds) {
  for (int i = 0; i < rounds; ++i) sink = sink * 3 + 1;
}

[[gnu::noinline]] void spin(int rounds) { inlined_spin(rounds); }

[[gnu::noinline]] void leaves_by_tail_call() { spin(4'000'000); }

inline int never_sampled(int value) { return value; }

[[gnu::noinline]] long recurse(int depth) {
  if (depth == 0) spin(4'000'000);
  const long below = depth == 0 ? 0 : recurse(depth - 1);
  sink = below;
  return below + 1;
}

int compare_ints(const void* a, const void* b) {
  return *static_cast<const int*>(a) - *static_cast<const int*>(b);
}

[[gnu::noinline]] void sort_both_ways() {
  std::vector<int> values(40'000);
  for (int& value : values) value = std::rand() / 2;
  std::vector<int> copy = values;
  std::sort(values.begin(), values.end());
  std::qsort(copy.data(), copy.size(), sizeof(int), compare_ints);
  sink = values[5] + copy[5];
}

[[gnu::noinline]] void on_a_thread() { inlined_spin(4'000'000); }

[[gnu::noinline]] void nap() { usleep(20'000); }

[[gnu::noinline]] void before_main() {
  spin(4'000'000);
  sink = 0;
}
const bool started = (before_main(), true);

int main(int argc, char** /*argv*/) {
  for (int i = 0; i < 3; ++i) leaves_by_tail_call();
  recurse(never_sampled(50));
  sort_both_ways();
  std::thread(on_a_thread).join();
  nap();
  if (argc > 1) {
    std::fputs("giving up\n", stderr);
    std::abort();
  }
}
