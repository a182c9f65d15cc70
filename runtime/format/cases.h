#pragma once

#include <stdint.h>

/// How one process measures some of a program's cases. Before a run, the agent writes the helper's orders to
/// the recording folder; during it, the probe appends to a log there, which the agent hands back. The agent
/// reads neither. Adapters include this file into users' sources, so it keeps to C++11.
namespace cppbench {
namespace format {
namespace cases {

constexpr char kOrdersFile[] = "orders";
constexpr char kLogFile[] = "cases";

/// See cppbench_cases_are_wanted. The public header spells it too, for loops.
#define CPPBENCH_CASES_MARK "CppBench cases: "

/// What a process does when it reaches a case.
enum class Task : uint32_t {
  pass_by,    // what a case without an order gets: a loop's body runs once, as in the user's build
  list,       // the same, after the case has described itself
  omit,       // the body does not run at all, because it is known to fail
  calibrate,  // batches of ever more iterations, until one lasts `wanted_ns`; in ranks, has `iterations`
  measure,    // a warm-up, and then `batches` batches of `iterations`, or of what fits a `wanted_ns`
};

/// An order with this id holds for every case that has no order of its own.
constexpr uint64_t kEveryOtherCase = 0;

/// The file is an array of these, sorted by id.
struct alignas(8) Order {
  uint64_t id;
  uint64_t iterations;
  uint64_t warmup_iterations;
  uint64_t wanted_ns;
  uint32_t batches;
  Task task;
};

/// A process passes by every case after this many.
constexpr uint32_t kMostCases = 100000;

/// A batch never has more iterations. Catch2 counts them in an int.
constexpr uint64_t kMostIterations = 1200000000;

enum class Entry : uint32_t {
  // What a case says of itself when it is listed.
  name,
  scope,     // tells it apart from others of its name
  family,    // what the cases of one range share
  argument,  // its name, and its value
  threads,

  // What follows a batch.
  counter,
  rate,  // a counter that is better when higher
  skipped,
  failed,

  // What the probe writes itself.
  warm_up,     // the text is a Batch; also one that was starved, and is run again
  batch,       // the same
  empty_loop,  // the nanoseconds that an iteration takes on this machine if it does nothing
};

/// The log is a sequence of these, each followed by its text.
struct alignas(8) EntryHeader {
  uint64_t id;
  double value;
  Entry kind;
  uint32_t text_size;
};

/// Times are those of the whole batch.
struct alignas(8) Batch {
  uint64_t asked;       // iterations
  uint64_t iterations;  // more than asked if several threads each made that many, or the harness rounded up
  double time_ns;       // the figure that counts
  double cpu_ns;        // negative if it is not known
  double loop_ns;       // from the first iteration to the last, with the pauses
  double whole_ns;      // with the set-up too
  bool was_starved;     // other programs had its core for a part of that time
};

/// How long the batch counts as when its length is chosen. Pauses count a tenth, so that a loop which is
/// mostly paused gets a batch that is longer, but not endless.
inline double paced_ns(const Batch& batch) {
  // A time that the author measures by hand, or that adds up threads, may exceed the clock's.
  const double running_ns =
      batch.loop_ns > 0 && batch.loop_ns < batch.time_ns ? batch.loop_ns : batch.time_ns;
  return running_ns > batch.loop_ns / 10 ? running_ns : batch.loop_ns / 10;
}

}  // namespace cases
}  // namespace format
}  // namespace cppbench
