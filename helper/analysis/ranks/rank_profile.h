#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cppbench::analysis {

/// An amount that each rank of a job has, in one run or one iteration of a case.
struct ByRank {
  std::vector<double> ns;

  double sum() const;
  double mean() const { return sum() / static_cast<double>(ns.size()); }
  double min() const;
  double max() const { return ns[highest_rank()]; }
  std::size_t highest_rank() const;
};

/// Inside one function of MPI. Most libraries poll while they wait, so waiting is CPU time too.
struct MpiCall {
  std::string name;
  ByRank time;  // on a core, or blocked
};

/// The CPU time of one of the user's functions, with the libraries that it calls but without MPI.
struct Imbalance {
  std::uint32_t function = 0;  // an index into Profile::functions
  ByRank time;
  bool is_beyond_noise = false;  // of the sampling

  /// What the job would save if the work were spread evenly, and the others wait for the slowest rank.
  double excess_ns() const { return time.max() - time.mean(); }
};

/// How a profile divides among the ranks.
struct RankProfile {
  std::vector<std::string> hosts;
  ByRank computing;  // CPU time outside MPI
  ByRank in_mpi;
  std::vector<MpiCall> mpi_calls;     // the longest first
  std::vector<Imbalance> imbalances;  // the largest excess first
};

}  // namespace cppbench::analysis
