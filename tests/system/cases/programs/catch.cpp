#ifdef CATCH_2
#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include "catch.hpp"  // the test puts it beside this file, where many projects keep it
#else
#include <catch2/benchmark/catch_benchmark.hpp>
#include <catch2/catch_test_macros.hpp>
#endif

#include <cstdlib>
#include <stdexcept>

#include "work.h"

// The two versions share one source, so that it is compiled once for each.
static bool is_changed() { return std::getenv("CHANGED") != nullptr; }

TEST_CASE("first") {
  unsigned long result = 0;
  BENCHMARK("steady") { return result = heavy_part(1000); };
  REQUIRE(result != 0);
  BENCHMARK("twin", index) { return heavy_part(1000 + index % 2); };
}

TEST_CASE("second", "[!benchmark]") {
  BENCHMARK("twin") { return heavy_part(4000); };
  BENCHMARK_ADVANCED("parts")(Catch::Benchmark::Chronometer meter) {
    preparation(1000000);
    meter.measure([] { return heavy_part(1000) + heavy_part(1000) + heavy_part(1000) + light_part(1000); });
  };
}

TEST_CASE("third") {
  if (!is_changed()) return;
  BENCHMARK("bad throw") { throw std::runtime_error("no such file"); };
  BENCHMARK("after the throw") { return heavy_part(1000); };
  BENCHMARK("bad crash") { std::abort(); };
}

TEST_CASE("fourth") { CHECK_FALSE(is_changed()); }
