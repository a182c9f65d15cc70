#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/join.h"
#include "symbols/code/code_bodies.h"

namespace cppbench::analysis {

struct SampleTally {
  std::uint64_t samples = 0;
  double weight = 0;  // in one run

  SampleTally& operator+=(const SampleTally& other) {
    samples += other.samples;
    weight += other.weight;
    return *this;
  }
};

struct KeptFunction {
  std::string name;
  std::int32_t source = symbols::CodeBody::kNone;
  std::uint32_t line = 0;
  bool is_listed = false;  // in the profile, where others are only named by the code
  std::uint64_t total_samples = 0;
};

struct KeptSource {
  std::string path;
  std::string fingerprint;  // empty if the file could not be read
  bool is_newer_than_binary = false;
  std::map<std::uint32_t, std::string> lines;
  std::multimap<std::uint32_t, std::string> remarks;  // the compiler's, on hot lines
};

struct KeptBody {
  symbols::CodeBody code;  // its functions are indices into KeptCode::functions, and its files into sources
  std::map<std::uint64_t, SampleTally> samples;
  /// Samples below a call, by an address inside the call instruction and the function that it led to.
  std::map<std::pair<std::uint64_t, std::uint32_t>, SampleTally> calls;
  std::map<std::uint64_t, recording::SimulatedCost> simulated;

  double own_weight() const;
  double weight_with_calls() const;
};

/// All that annotation needs, so that it works without the binaries and the sources.
struct KeptCode {
  std::string event;
  bool event_is_time = true;
  double total = 0;
  bool is_simulated = false;
  bool is_complete = true;              // no body was left out for its size
  std::vector<KeptFunction> functions;  // those of the profile first, in its order
  std::vector<KeptSource> sources;
  std::vector<KeptBody> bodies;  // the heaviest first
};

KeptCode keep_code(symbols::Symbolizer& symbolizer, const Profile& profile, const Evidence& evidence);

}  // namespace cppbench::analysis
