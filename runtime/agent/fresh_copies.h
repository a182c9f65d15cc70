#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace cppbench::agent {

/// Replaces files by new copies of themselves, in place, so that $ORIGIN and their neighbours still work.
///
/// A file keeps its physical pages while it is cached, and those decide which of its code collides in the
/// processor's caches. Two copies of one binary therefore differ steadily, however many runs are measured.
/// With a new copy for each run that bias becomes noise, which the interval accounts for.
class FreshCopies {
 public:
  explicit FreshCopies(std::vector<std::string> files);

  /// Call it before a run. Large files are skipped now and then, to keep copying a small part of the time.
  /// A file that cannot be copied, as on a full disk, stays as it is.
  void renew();

 private:
  std::vector<std::string> files_;
  std::chrono::steady_clock::time_point next_renewal_;
};

}  // namespace cppbench::agent
