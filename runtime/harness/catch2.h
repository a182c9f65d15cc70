// Turns the BENCHMARKs of Catch2 2 and 3 into cases; see adapter.h.
//
// The macros get a class of ours, which calls the benchmark through Catch2's own chronometer. The code in the
// loop is thus the harness's, without its half second of clock estimation and its hundred samples.
#if defined(INTERNAL_CATCH_BENCHMARK) && __cplusplus >= 201103L && !defined(CPPBENCH_CATCH2_ADAPTER)
#define CPPBENCH_CATCH2_ADAPTER

#include <cxxabi.h>

#include <cstring>
#include <exception>
#include <string>
#include <typeinfo>
#include <utility>

#include "adapter.h"

namespace cppbench {
namespace catch2 {

using format::cases::Entry;
using Function = Catch::Benchmark::Detail::BenchmarkFunction;

class Meter : public Catch::Benchmark::Detail::ChronometerConcept {
 public:
  void start() override {
    ++measurements;
    cppbench_case_start_clock();
    cppbench_case_resume();
  }
  void finish() override {
    cppbench_case_pause();
    cppbench_case_stop_clock();
  }

  uint64_t measurements = 0;
};

/// For the body of a benchmark that runs inside another.
class IdleMeter : public Catch::Benchmark::Detail::ChronometerConcept {
 public:
  void start() override {}
  void finish() override {}
};

inline void run_batches(const Function& function) {
  while (const uint64_t iterations = cppbench_case_next_batch()) {
    Meter meter;
    function(Catch::Benchmark::Chronometer(meter, static_cast<int>(iterations)));
    cppbench_case_end_batch(iterations * meter.measurements, 0, 0);
  }
}

#ifdef __cpp_exceptions
/// Catch2's own exceptions have no base, and older versions lack the one of SKIP.
inline void log_current_exception() {
  try {
    throw;
  } catch (const std::exception& error) {
    cppbench_case_log(Entry::failed, (std::string("it threw: ") + error.what()).c_str(), 0);
  } catch (...) {
    const std::type_info* const type = abi::__cxa_current_exception_type();
    const auto is = [type](const char* name) {
      return type != nullptr && std::strstr(type->name(), name) != nullptr;
    };
    if (is("TestSkipException")) return cppbench_case_log(Entry::skipped, "SKIP was called", 0);
    cppbench_case_log(Entry::failed,
                      is("TestFailureException") ? "an assertion failed" : "it threw an exception", 0);
  }
}
#endif

inline void run_case(const std::string& name, const Function& function) {
  const std::string test = Catch::getResultCapture().getCurrentTestName();
  const CaseWishes none = {};
  if (!cppbench_case_begin((test + '\n' + name).c_str(), &none)) {
    IdleMeter meter;
    return function(Catch::Benchmark::Chronometer(meter, 1));
  }
  if (cppbench_case_task() == format::cases::Task::list) {
    cppbench_case_log(Entry::name, name.c_str(), 0);
    cppbench_case_log(Entry::scope, test.c_str(), 0);
  }
#ifdef __cpp_exceptions
  try {
    run_batches(function);
  } catch (...) {
    log_current_exception();
    cppbench_case_end();
    throw;
  }
#else
  run_batches(function);
#endif
  cppbench_case_end();
}

/// Stands for Catch::Benchmark::Benchmark in the macros.
class Benchmark {
 public:
  explicit Benchmark(std::string name) : name_(std::move(name)) {}

  explicit operator bool() const { return true; }

  template <typename Body>
  void operator=(Body body) {  // NOLINT(misc-unconventional-assign-operator)
    if (cppbench_cases_are_wanted && cppbench_cases_are_wanted(CPPBENCH_CASES_MARK "catch2"))
      return run_case(name_, Function(body));
    Catch::Benchmark::Benchmark original(std::move(name_));
    original = body;
  }

 private:
  std::string name_;
};

}  // namespace catch2
}  // namespace cppbench

#undef INTERNAL_CATCH_BENCHMARK
#undef INTERNAL_CATCH_BENCHMARK_ADVANCED
#define INTERNAL_CATCH_BENCHMARK_ADVANCED(variable, name) \
  if (::cppbench::catch2::Benchmark variable{name}) variable = [&]
#define INTERNAL_CATCH_BENCHMARK(variable, name, index) \
  if (::cppbench::catch2::Benchmark variable{name}) variable = [&](int index)

#endif
