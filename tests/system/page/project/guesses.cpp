// A branch that no predictor can guess.
#include <cppbench/cppbench.h>

[[gnu::noinline]] void count_heads(unsigned state) {
  int heads = 0;
  for (int toss = 0; toss < 3'000'000; ++toss) {
    state = state * 1'664'525 + 1'013'904'223;
    if (static_cast<int>(state) < 0) cppbench::keep(++heads);
  }
}

int main(int argc, char** /*argv*/) { count_heads(argc); }
