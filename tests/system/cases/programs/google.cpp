#include <benchmark/benchmark.h>

#include <cstdlib>
#include <string>

#include "work.h"

namespace {

const unsigned long kBeforeMain = preparation(1000000);

void steady(benchmark::State& state) {
  for (auto _ : state) heavy_part(1000);
}
BENCHMARK(steady);

void slowed(benchmark::State& state) {
  for (auto _ : state) heavy_part(CHANGED ? 3000 : 1000);
}
BENCHMARK(slowed)->MinTime(0.05);

void parts(benchmark::State& state) {
  preparation(1000000);
  int round = 0;
  for (auto _ : state) {
    state.PauseTiming();
    preparation(100000);
    state.ResumeTiming();
    for (int call = 0; call < 3; ++call) heavy_part(10000);
    light_part(10000);
    if (++round % 2 == 0) rare_part(1);
  }
}
BENCHMARK(parts);
BENCHMARK(parts)->Threads(2)->UseRealTime();

template <typename Number>
void ranged(benchmark::State& state) {
  while (state.KeepRunningBatch(7)) heavy_part(7 * state.range(0));
  state.SetItemsProcessed(state.iterations());
  state.counters["size"] = static_cast<double>(state.range(0));
  state.counters["time"] = sizeof(Number);
}
BENCHMARK_TEMPLATE(ranged, short)->ArgName("n")->Arg(100)->Arg(1000);

void manual(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(0.25);
}
BENCHMARK(manual)->UseManualTime();

void fixed(benchmark::State& state) {
  for (auto _ : state) heavy_part(1000);
  state.counters["iterations"] = static_cast<double>(state.iterations());
}
BENCHMARK(fixed)->Iterations(37)->Repetitions(3)->ReportAggregatesOnly();

bool is_set_up;

class Prepared : public benchmark::Fixture {
 public:
  using Fixture::SetUp;
  void SetUp(const benchmark::State&) override { steps = is_set_up ? 1000 : 0; }
  long steps = 0;
};
BENCHMARK_DEFINE_F(Prepared, uses)(benchmark::State& state) {
  for (auto _ : state) heavy_part(steps);
  state.counters["steps"] = static_cast<double>(steps);
}
BENCHMARK_REGISTER_F(Prepared, uses)
    ->Setup([](const benchmark::State&) { is_set_up = true; })
    ->Teardown([](const benchmark::State&) { is_set_up = false; });

void deleted(benchmark::State& state) {
  for (auto _ : state) {
  }
}
BENCHMARK(deleted);

void bad_error(benchmark::State& state) {
  for (auto _ : state) {
    state.SkipWithError("no such file");
    break;
  }
}
BENCHMARK(bad_error);

void bad_crash(benchmark::State& state) {
  for (auto _ : state) std::abort();
}
BENCHMARK(bad_crash);

void bad_before(benchmark::State& state) {
  if (!CHANGED) std::abort();
  steady(state);
}
BENCHMARK(bad_before);

#ifdef HAS_SKIP
void skips(benchmark::State& state) { state.SkipWithMessage("not today"); }
BENCHMARK(skips);
#endif

BENCHMARK(steady)->Name(CHANGED ? "side/new" : "side/gone");
BENCHMARK(steady)->Name("DISABLED_never");

}  // namespace

#ifdef OWN_MAIN
int main(int argc, char** argv) {
  int number = 0;
  for (const std::string& name :
       {std::string("odd a<b, c>/\"d\" (e|f)*+$"), std::string("odd twin"), std::string("odd twin"),
        std::string("odd TWIN"), "odd " + std::string(300, 'x'), std::string("odd\nline")}) {
    benchmark::RegisterBenchmark(name.c_str(), [number = ++number](benchmark::State& state) {
      steady(state);
      state.counters["number"] = number;
    });
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
#endif
