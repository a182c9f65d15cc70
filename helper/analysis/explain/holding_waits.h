#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cppbench::analysis {

enum class WaitKind : std::uint8_t {
  for_a_thread,  // to hand over work, to end, or to answer; also any wait that is not known
  for_a_lock,
  on_its_own,       // a sleep, input or output
  main_on_its_own,  // the same, in the first thread of a process
};

/// From the name of a library function on the waiting thread's stack.
WaitKind wait_kind_of(std::string_view function);

/// Tells the waits that hold a program up from those of threads that merely have nothing to do.
///
/// A wait for a lock always counts, since the thread had work. Any other counts while no thread computes. If
/// one thread then waits for another, which sleeps or reads, the second one is to blame. Of several that only
/// wait for threads, the first to wake is. While the main thread sleeps or reads for long, the others' sleeps
/// and reads are those of pollers and listeners.
class HoldingWaits {
 public:
  /// Both come in the order of their ends.
  void add_computing(std::uint64_t end_ns, std::uint64_t duration_ns);
  void add_wait(std::size_t owner, WaitKind kind, std::uint64_t end_ns, std::uint64_t duration_ns);

  /// The part that counts, for each of that many owners.
  std::vector<std::uint64_t> by_owner(std::size_t owners) const;

  struct Span {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

 private:
  struct Wait {
    Span span;
    std::size_t owner;
    WaitKind kind;
  };

  std::vector<Span> computing_;
  std::vector<Wait> waits_;
};

}  // namespace cppbench::analysis
