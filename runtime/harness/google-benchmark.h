// Turns Google Benchmark's benchmarks into cases; see adapter.h. It suits version 1.5 and later.
//
// The benchmarks are kept from the harness's registry. For each batch the harness is given one stand-in with
// a fixed number of iterations, and it runs and times that as it would the original. A process thus pays
// only for the cases that it measures, and the figures are the harness's own.
#if defined(BENCHMARK_UNREACHABLE) && __cplusplus >= 201103L && !defined(CPPBENCH_HARNESS_ITSELF) && \
    !defined(CPPBENCH_GOOGLE_BENCHMARK_ADAPTER)
#define CPPBENCH_GOOGLE_BENCHMARK_ADAPTER

#include <algorithm>
#include <atomic>
#include <memory>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

#include "adapter.h"

// One copy of the adapter's state serves the executable and its libraries.
#pragma GCC visibility push(default)

namespace cppbench {
namespace google_benchmark {

using format::cases::Entry;
using format::cases::Task;

// Versions differ in where the class of a family lives, and in whether the registry takes a unique_ptr.
template <typename Result, typename Parameter>
Parameter parameter_of(Result (*)(Parameter));
using Registration = decltype(parameter_of(&benchmark::internal::RegisterBenchmarkInternal));
using Family = std::pointer_traits<Registration>::element_type;

/// The harness's own function, where its name stands for one of the replacements at the end of this file.
template <typename Pointer>
Pointer original(Pointer function) {
  const volatile Pointer unknown_to_compiler = function;
  return unknown_to_compiler;
}

/// Of two overloads, the one that takes this is chosen where it compiles, and the one with `...` elsewhere.
struct IfPresent {};

}  // namespace google_benchmark
}  // namespace cppbench

namespace benchmark {
namespace internal {

/// A family's settings have no getters. This is the name of its friend, which the header only declares.
class BenchmarkFamilies {
  using Family = cppbench::google_benchmark::Family;
  using IfPresent = cppbench::google_benchmark::IfPresent;

#define CPPBENCH_COPY_IF_PRESENT(member)                                                    \
  template <typename F>                                                                     \
  static auto copy_##member(const F& from, F& to, IfPresent)->decltype(void(from.member)) { \
    to.member = from.member;                                                                \
  }                                                                                         \
  template <typename F>                                                                     \
  static void copy_##member(const F&, F&, ...) {}
  CPPBENCH_COPY_IF_PRESENT(measure_process_cpu_time_)
  CPPBENCH_COPY_IF_PRESENT(min_warmup_time_)
  CPPBENCH_COPY_IF_PRESENT(setup_)
  CPPBENCH_COPY_IF_PRESENT(teardown_)
  CPPBENCH_COPY_IF_PRESENT(threadrunner_)
#undef CPPBENCH_COPY_IF_PRESENT

  template <typename F>
  static auto warmup_seconds(const F& family, IfPresent) -> decltype(family.min_warmup_time_) {
    return family.min_warmup_time_;
  }
  template <typename F>
  static double warmup_seconds(const F&, ...) {
    return 0;
  }

 public:
  /// A family with one choice of its arguments and threads.
  struct Instance {
    Family& family;
    const std::vector<int64_t>& arguments;
    int threads;

    const std::string& family_name() const { return family.name_; }
    std::string argument_name(size_t index) const {
      return index < family.arg_names_.size() ? family.arg_names_[index] : std::string();
    }
    cppbench::CaseWishes wishes() const {
      return {static_cast<uint64_t>(family.iterations_),
              static_cast<uint64_t>(warmup_seconds(family, IfPresent()) * 1e9), true};
    }

    /// Gives the stand-in everything that the harness makes a name from.
    void lend_name(Family& stand_in) const {
      lend_timing(stand_in);
      stand_in.min_time_ = family.min_time_;
      stand_in.iterations_ = family.iterations_;
      stand_in.repetitions_ = family.repetitions_;
      copy_min_warmup_time_(family, stand_in, IfPresent());
    }

    /// Makes the stand-in run once, for that many iterations.
    void lend_work(Family& stand_in, uint64_t iterations) const {
      lend_timing(stand_in);
      stand_in.iterations_ = iterations;
      stand_in.repetitions_ = 1;
      copy_setup_(family, stand_in, IfPresent());
      copy_teardown_(family, stand_in, IfPresent());
      copy_threadrunner_(family, stand_in, IfPresent());
    }

   private:
    void lend_timing(Family& stand_in) const {
      stand_in.name_ = family.name_;
      stand_in.arg_names_ = family.arg_names_;
      stand_in.args_.push_back(arguments);
      if (!family.thread_counts_.empty()) stand_in.thread_counts_.push_back(threads);
      stand_in.use_real_time_ = family.use_real_time_;
      stand_in.use_manual_time_ = family.use_manual_time_;
      copy_measure_process_cpu_time_(family, stand_in, IfPresent());
    }
  };

  template <typename Visit>
  static void for_each_instance(Family& family, Visit visit) {
    if (family.args_.empty()) family.args_.emplace_back();
    for (const std::vector<int64_t>& arguments : family.args_) {
      if (family.thread_counts_.empty()) visit(Instance{family, arguments, 1});
      for (const int threads : family.thread_counts_) visit(Instance{family, arguments, threads});
    }
  }
};

}  // namespace internal
}  // namespace benchmark

namespace cppbench {
namespace google_benchmark {

using Families = benchmark::internal::BenchmarkFamilies;
using Instance = Families::Instance;
using Report = benchmark::BenchmarkReporter::Run;

inline bool cases_are_wanted() {
  return cppbench_cases_are_wanted && cppbench_cases_are_wanted(CPPBENCH_CASES_MARK "google-benchmark");
}

struct Program {
  std::vector<std::unique_ptr<Family>> families;
  bool runs_benchmarks_itself = false;  // otherwise its main() is the one of the library benchmark_main
};

inline Program& program() {
  static Program only;
  return only;
}

/// Where the calling thread is. The harness may also run a benchmark for a memory manager, which is
/// `outside`.
enum class Place { outside, paused, running };

inline Place& place() {
  static thread_local Place current = Place::outside;
  return current;
}

inline void resume() {
  if (place() != Place::paused) return;
  place() = Place::running;
  cppbench_case_resume();
}

inline void pause() {
  if (place() != Place::running) return;
  cppbench_case_pause();
  place() = Place::paused;
}

/// Takes a benchmark's place for one run. Without a family it only lends its name.
class StandIn : public Family {
 public:
  StandIn(Family* family, int threads) : Family(""), family_(family), threads_to_come_(threads) {}

  void Run(benchmark::State& state) override {
    if (family_ == nullptr) return state.SkipWithError("");
    place() = threads_to_come_-- > 0 ? Place::paused : Place::outside;
    family_->Run(state);
    pause();  // a benchmark that fails may break out of its loop
    place() = Place::outside;
  }

 private:
  Family* family_;
  std::atomic<int> threads_to_come_;
};

/// Keeps the first report, and prints nothing.
class Listener : public benchmark::BenchmarkReporter {
 public:
  explicit Listener(bool lets_run = true) : lets_run_(lets_run), nowhere_(nullptr) {
    SetOutputStream(&nowhere_);
    SetErrorStream(&nowhere_);
  }

  bool ReportContext(const Context&) override { return lets_run_; }
  void ReportRuns(const std::vector<Report>& reports) override {
    if (!report && !reports.empty()) report.reset(new Report(reports.front()));
  }

  std::unique_ptr<Report> report;

 private:
  bool lets_run_;
  std::ostream nowhere_;
};

inline void set_flags(std::vector<std::string> flags) {
  flags.insert(flags.begin(), "benchmark");
  std::vector<char*> words;
  for (std::string& flag : flags) words.push_back(&flag[0]);
  int count = static_cast<int>(words.size());
  words.push_back(nullptr);
  benchmark::Initialize(&count, words.data());
}

/// Null if the filter leaves the stand-in out. Without one, the filter of the command line holds.
template <typename... Filter>
std::unique_ptr<Report> run_alone(StandIn* stand_in, const Filter&... filter) {
  original (&benchmark::internal::RegisterBenchmarkInternal)(Registration(stand_in));
  Listener listener;
  benchmark::RunSpecifiedBenchmarks(&listener, filter...);
  original (&benchmark::ClearRegisteredBenchmarks)();
  return std::move(listener.report);
}

template <typename... Filter>
bool list(const Instance& instance, const Filter&... filter) {
  StandIn* const stand_in = new StandIn(nullptr, 0);
  instance.lend_name(*stand_in);
  const std::unique_ptr<Report> report = run_alone(stand_in, filter...);
  if (!report) return false;
  cppbench_case_log(Entry::name, report->benchmark_name().c_str(), 0);
  report->run_name.args.clear();
  cppbench_case_log(Entry::family, report->benchmark_name().c_str(), 0);
  cppbench_case_log(Entry::threads, "", instance.threads);
  for (size_t index = 0; index < instance.arguments.size(); ++index) {
    cppbench_case_log(Entry::argument, instance.argument_name(index).c_str(),
                      static_cast<double>(instance.arguments[index]));
  }
  return true;
}

/// Version 1.8 added skipping without an error.
template <typename R>
auto log_refusal(const R& report, IfPresent) -> decltype(void(report.skipped), true) {
  const bool is_error = report.skipped == decltype(report.skipped)::SkippedWithError;
  if (report.skipped)
    cppbench_case_log(is_error ? Entry::failed : Entry::skipped, report.skip_message.c_str(), 0);
  return report.skipped;
}

template <typename R>
bool log_refusal(const R& report, ...) {
  if (report.error_occurred) cppbench_case_log(Entry::failed, report.error_message.c_str(), 0);
  return report.error_occurred;
}

inline void measure(const Instance& instance) {
  constexpr unsigned kInverted = 1U << 31;  // older versions have no name for it
  while (const uint64_t iterations = cppbench_case_next_batch()) {
    StandIn* const stand_in = new StandIn(&instance.family, instance.threads);
    instance.lend_work(*stand_in, iterations);
    const std::unique_ptr<Report> report = run_alone(stand_in);
    if (!report || log_refusal(*report, IfPresent())) return;
    cppbench_case_end_batch(report->iterations, report->real_accumulated_time * 1e9,
                            report->cpu_accumulated_time * 1e9);
    for (const auto& counter : report->counters) {
      const unsigned flags = counter.second.flags;
      const bool is_rate = (flags & benchmark::Counter::kIsRate) != 0 && (flags & kInverted) == 0;
      cppbench_case_log(is_rate ? Entry::rate : Entry::counter, counter.first.c_str(), counter.second.value);
    }
  }
}

/// Code that a variant does not compile, such as a prebuilt library, registers with the harness itself.
inline void refuse_strangers() {
  Listener listener(false);
  const CaseWishes none = {};
  if (benchmark::RunSpecifiedBenchmarks(&listener) != 0 && cppbench_case_begin("", &none)) {
    if (cppbench_case_task() == Task::list) {
      cppbench_case_log(Entry::name, "[benchmarks out of reach]", 0);
      cppbench_case_log(Entry::failed,
                        "They are registered by code that this project does not compile, or that does not "
                        "include <benchmark/benchmark.h>. Leave them out with --benchmark_filter in ARGS.",
                        0);
    }
    cppbench_case_end();
  }
  original (&benchmark::ClearRegisteredBenchmarks)();
}

/// Stands for RunSpecifiedBenchmarks. Returns the number of cases that the user's filter may match.
template <typename... Filter>
size_t run_cases(const Filter&... filter) {
  set_flags({"--benchmark_out=", "--benchmark_list_tests=false", "--benchmark_dry_run=false",
             "--benchmark_min_warmup_time=0"});
  refuse_strangers();
  size_t matches = 0;
  bool is_filter_lifted = false;
  for (const std::unique_ptr<Family>& family : program().families) {
    Families::for_each_instance(*family, [&](const Instance& instance) {
      std::string key = instance.family_name() + '\n' + std::to_string(instance.threads);
      for (const int64_t argument : instance.arguments) key += '/' + std::to_string(argument);
      const CaseWishes wishes = instance.wishes();
      if (!cppbench_case_begin(key.c_str(), &wishes)) return;
      const Task task = cppbench_case_task();
      matches += task != Task::list || list(instance, filter...);
      if (task == Task::calibrate || task == Task::measure) {
        // The filter has had its say in the list, and a stand-in's name has its iterations in it.
        if (!is_filter_lifted) set_flags({"--benchmark_filter=."});
        is_filter_lifted = true;
        measure(instance);
      }
      cppbench_case_end();
    });
  }
  return matches;
}

inline int main_of_library(int count, char** words) {
  if (program().runs_benchmarks_itself) return -1;
  benchmark::Initialize(&count, words);
  if (benchmark::ReportUnrecognizedArguments(count, words)) return 1;
  run_cases();
  return 0;
}

/// It is initialised, before main(), in a program that has a use for it.
template <typename Unused>
struct OwnMain {
  static const bool is_noted;
};
template <typename Unused>
const bool OwnMain<Unused>::is_noted = program().runs_benchmarks_itself = true;

inline Family* keep_from_registry(Family* family) {
  cppbench_stand_in_for_main(main_of_library);
  program().families.emplace_back(family);
  return family;
}

inline Family* keep_from_registry(std::unique_ptr<Family> family) {
  return keep_from_registry(family.release());
}

}  // namespace google_benchmark
}  // namespace cppbench

// The replacements. As with the C library's fortified functions, each is only ever inlined, and its address
// is still that of the original.
#define CPPBENCH_REPLACEMENT \
  inline __attribute__((__gnu_inline__, __always_inline__, __no_instrument_function__))

namespace benchmark {

CPPBENCH_REPLACEMENT void State::StartKeepRunning() {
  namespace adapter = cppbench::google_benchmark;
  if (adapter::place() != adapter::Place::outside) cppbench_case_start_clock();
  (this->*adapter::original(&State::StartKeepRunning))();
  adapter::resume();
}

CPPBENCH_REPLACEMENT void State::FinishKeepRunning() {
  namespace adapter = cppbench::google_benchmark;
  adapter::pause();
  (this->*adapter::original(&State::FinishKeepRunning))();
  if (adapter::place() != adapter::Place::outside) cppbench_case_stop_clock();
}

CPPBENCH_REPLACEMENT void State::PauseTiming() {
  namespace adapter = cppbench::google_benchmark;
  adapter::pause();
  (this->*adapter::original(&State::PauseTiming))();
}

CPPBENCH_REPLACEMENT void State::ResumeTiming() {
  namespace adapter = cppbench::google_benchmark;
  (this->*adapter::original(&State::ResumeTiming))();
  adapter::resume();
}

extern CPPBENCH_REPLACEMENT void ClearRegisteredBenchmarks() {
  namespace adapter = cppbench::google_benchmark;
  adapter::program().families.clear();
  adapter::original (&ClearRegisteredBenchmarks)();
}

namespace internal {

extern CPPBENCH_REPLACEMENT cppbench::google_benchmark::Family* RegisterBenchmarkInternal(
    cppbench::google_benchmark::Registration family) {
  namespace adapter = cppbench::google_benchmark;
  if (adapter::cases_are_wanted()) return adapter::keep_from_registry(std::move(family));
  return adapter::original(&RegisterBenchmarkInternal)(std::move(family));
}

}  // namespace internal

// These are templates, so that only a program which calls one notes its own main(), and so that they compile
// against a version that takes no filter. The user's reporters would only hear of stand-ins, so they hear
// nothing.

template <typename Unused = void>
size_t RunBenchmarksAsCases(BenchmarkReporter* display = nullptr, BenchmarkReporter* file = nullptr) {
  namespace adapter = cppbench::google_benchmark;
  static_cast<void>(&adapter::OwnMain<Unused>::is_noted);
  return adapter::cases_are_wanted() ? adapter::run_cases() : RunSpecifiedBenchmarks(display, file);
}

template <typename Filter = std::string>
size_t RunBenchmarksAsCases(BenchmarkReporter* display, BenchmarkReporter* file, const std::string& filter) {
  namespace adapter = cppbench::google_benchmark;
  static_cast<void>(&adapter::OwnMain<Filter>::is_noted);
  return adapter::cases_are_wanted() ? adapter::run_cases(Filter(filter))
                                     : RunSpecifiedBenchmarks(display, file, Filter(filter));
}

template <typename Filter = std::string>
size_t RunBenchmarksAsCases(BenchmarkReporter* display, const std::string& filter) {
  return RunBenchmarksAsCases<Filter>(display, nullptr, filter);
}

template <typename Filter = std::string>
size_t RunBenchmarksAsCases(const std::string& filter) {
  return RunBenchmarksAsCases<Filter>(nullptr, nullptr, filter);
}

}  // namespace benchmark

#define RunSpecifiedBenchmarks RunBenchmarksAsCases
#undef CPPBENCH_REPLACEMENT
#pragma GCC visibility pop

#endif
