#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "support/files.h"
#include "support/warning.h"

namespace cppbench::recording {

/// An instrumented function, as the hooks saw it.
struct HookedFunction {
  std::string module_path;  // on the recorded machine
  std::string build_id;
  std::uint64_t address = 0;  // in the module's own ELF addresses
  /// False if its own body has no hooks, so that only its inlined copies were counted.
  bool fully_counted = true;
};

/// The calls of one function from one calling context.
struct CountedContext {
  static constexpr std::uint32_t kNone = ~0U;

  std::uint32_t parent = kNone;  // an earlier context; none at the root of a thread
  std::uint32_t function = 0;    // index into Counts::functions
  std::uint64_t calls = 0;       // between CPPBENCH_START and CPPBENCH_STOP, in a program that uses them
  /// Counted by function alone: past the limit of contexts, or before start-up.
  bool context_unknown = false;
  std::uint64_t calls_in_whole_run = 0;
};

/// One run, over all its threads and processes. Equal contexts may repeat, and add up.
struct Counts {
  std::vector<HookedFunction> functions;
  std::vector<CountedContext> contexts;
  std::optional<double> iterations;  // of the case that the calls are of
  bool partial = false;              // the program was cut short, or calls were lost
  bool lacks_contexts = false;       // a limit of the probe was reached
  Warnings notes;
};

/// Reads what the counts pass left, also after a run that failed.
Counts read_counts(const fs::path& folder);

/// Adds up the ranks of a job. Equal contexts become one, so that memory does not follow their number.
class CountsSum {
 public:
  void add(const Counts& more);
  Counts finish() && { return std::move(sum_); }

 private:
  Counts sum_;
  std::map<std::tuple<std::uint64_t, std::string, std::string>, std::uint32_t> functions_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool>, std::uint32_t> contexts_;
};

}  // namespace cppbench::recording
