#include "analysis/explain/holding_waits.h"

#include <algorithm>

#include "support/text.h"

namespace cppbench::analysis {
namespace {

using WaitSpan = HoldingWaits::Span;

/// The time that at least one of some spans covers.
class CoveredTime {
 public:
  explicit CoveredTime(std::vector<WaitSpan> spans) {
    std::ranges::sort(spans, {}, &WaitSpan::begin);
    std::uint64_t covered = 0;
    for (WaitSpan span : spans) {
      if (!parts_.empty()) span.begin = std::max(span.begin, parts_.back().span.end);
      if (span.begin >= span.end) continue;
      parts_.push_back({span, covered});
      covered += span.end - span.begin;
    }
  }

  std::uint64_t uncovered_in(WaitSpan span) const {
    return span.begin >= span.end ? 0 : span.end - span.begin - (until(span.end) - until(span.begin));
  }

 private:
  struct Part {
    WaitSpan span;
    std::uint64_t covered_before;
  };

  std::uint64_t until(std::uint64_t time) const {
    const auto next =
        std::ranges::partition_point(parts_, [&](const Part& part) { return part.span.begin < time; });
    if (next == parts_.begin()) return 0;
    const Part& last = next[-1];
    return last.covered_before + std::min(time, last.span.end) - last.span.begin;
  }

  std::vector<Part> parts_;
};

WaitSpan span_ending(std::uint64_t end_ns, std::uint64_t duration_ns) {
  return {end_ns - std::min(duration_ns, end_ns), end_ns};
}

}  // namespace

WaitKind wait_kind_of(std::string_view function) {
  // glibc's inner names, such as __GI___libc_read, are those of the system calls with a prefix.
  for (const std::string_view prefix : {"__GI_", "__", "_", "libc_"})
    if (function.starts_with(prefix)) function.remove_prefix(prefix.size());
  if (starts_with_any(function, {"pthread_mutex_lock", "pthread_mutex_timedlock", "pthread_rwlock_",
                                 "lll_lock_wait", "flock"}))
    return WaitKind::for_a_lock;
  const bool is_on_its_own = starts_with_any(
      function, {"sleep",  "usleep", "nanosleep", "clock_nanosleep", "read",      "pread", "write",
                 "pwrite", "open",   "close",     "fsync",           "fdatasync", "sync",  "msync",
                 "rename", "unlink", "ftruncate", "connect",         "send",      "recv"});
  return is_on_its_own ? WaitKind::on_its_own : WaitKind::for_a_thread;
}

void HoldingWaits::add_computing(std::uint64_t end_ns, std::uint64_t duration_ns) {
  computing_.push_back(span_ending(end_ns, duration_ns));
}

void HoldingWaits::add_wait(std::size_t owner, WaitKind kind, std::uint64_t end_ns,
                            std::uint64_t duration_ns) {
  waits_.push_back({span_ending(end_ns, duration_ns), owner, kind});
}

std::vector<std::uint64_t> HoldingWaits::by_owner(std::size_t owners) const {
  // A main thread that wakes more often may itself be polling for another's work.
  constexpr std::uint64_t kLongWaitNs = 2'000'000;
  std::vector<Span> leading = computing_;
  std::vector<Span> progress = computing_;
  for (const auto& [span, owner, kind] : waits_) {
    if (kind == WaitKind::main_on_its_own && span.end - span.begin > kLongWaitNs) leading.push_back(span);
    if (kind >= WaitKind::on_its_own) progress.push_back(span);
  }
  const CoveredTime computing(computing_);
  const CoveredTime led(std::move(leading));
  const CoveredTime progressing(std::move(progress));

  std::vector<std::uint64_t> holding(owners);
  // Threads that wait at once in one place hold the program up only once, as do all that wait for threads.
  std::vector<std::uint64_t> blamed_until(owners + 1);
  for (const auto& [span, owner, kind] : waits_) {
    std::uint64_t& until = blamed_until[kind == WaitKind::for_a_thread ? owners : owner];
    const Span unblamed{std::max(span.begin, until), span.end};
    until = std::max(until, span.end);
    if (kind == WaitKind::for_a_lock) {
      holding[owner] += unblamed.end - std::min(unblamed.begin, unblamed.end);
    } else {
      const CoveredTime& excused = kind == WaitKind::for_a_thread ? progressing
                                   : kind == WaitKind::on_its_own ? led
                                                                  : computing;
      holding[owner] += excused.uncovered_in(unblamed);
    }
  }
  return holding;
}

}  // namespace cppbench::analysis
