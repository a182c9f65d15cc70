// The same three bodies under Google Benchmark and under Catch2: arithmetic, branches and allocations.
#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

static std::uint64_t chain() {
  static std::uint64_t value = 1;
  for (int step = 0; step < 20; ++step) value = value * value + 3;
  return value;
}

static std::uint64_t sort() {
  std::minstd_rand random;
  std::vector<std::uint32_t> numbers(200);
  std::generate(numbers.begin(), numbers.end(), random);
  std::sort(numbers.begin(), numbers.end());
  return numbers[100];
}

static std::uint64_t map() {
  std::map<int, int> numbers;
  for (int number = 0; number < 10'000; ++number) numbers[number * 7919 % 10'007] = number;
  return numbers.size();
}

#ifdef WITH_CATCH
#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>

TEST_CASE("bodies") {
  BENCHMARK("chain") { return chain(); };
  BENCHMARK("sort") { return sort(); };
  BENCHMARK("map") { return map(); };
}
#else
#include <benchmark/benchmark.h>

template <std::uint64_t (*kBody)()>
static void repeat(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(kBody());
}
BENCHMARK(repeat<chain>)->Name("chain");
BENCHMARK(repeat<sort>)->Name("sort");
BENCHMARK(repeat<map>)->Name("map");
#endif
