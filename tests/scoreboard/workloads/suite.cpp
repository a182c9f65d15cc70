// As many cases of about 2 µs as the variable SIZE says. The one numbered SLOWED_CASE does 15% more.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#ifndef SLOWED_CASE
#define SLOWED_CASE (-1)
#endif

static void work(benchmark::State& state, int steps) {
  for (auto _ : state) {
    std::uint64_t value = 1;
    for (int step = 0; step < steps; ++step) benchmark::DoNotOptimize(value = value * value + 3);
  }
}

int main(int argc, char** argv) {
  const char* size = std::getenv("SIZE");
  for (int number = 0; number < (size != nullptr ? std::atoi(size) : 200); ++number)
    benchmark::RegisterBenchmark(("work/" + std::to_string(number)).c_str(), work,
                                 number == SLOWED_CASE ? 2300 : 2000);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
