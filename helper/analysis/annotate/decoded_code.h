#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "analysis/annotate/kept_code.h"
#include "analysis/annotate/load_stalls.h"

namespace cppbench::analysis {

/// A body's instructions, with the samples on and below each.
struct DecodedBody {
  explicit DecodedBody(const KeptBody& body);
  DecodedBody(const DecodedBody&) = delete;

  std::vector<symbols::Instruction> instructions;
  LoadStalls stalls;
  std::vector<SampleTally> own;
  std::vector<std::map<std::uint32_t, SampleTally>> below;  // by callee
  std::vector<recording::SimulatedCost> simulated;
};

/// Decodes each body and checks each source once, however many functions are annotated in them.
class DecodedCode {
 public:
  explicit DecodedCode(const KeptCode& code) : code_(code) {}

  const KeptCode& kept() const { return code_; }
  const DecodedBody& body(const KeptBody& body) { return bodies_.try_emplace(&body, body).first->second; }
  bool has_changed(const KeptSource& source);

 private:
  const KeptCode& code_;
  std::unordered_map<const KeptBody*, DecodedBody> bodies_;
  std::unordered_map<const KeptSource*, bool> changed_;
};

symbols::CodeBody::Span span_holding(const symbols::CodeBody& body, std::uint64_t address);

}  // namespace cppbench::analysis
