#include "analysis/annotate/decoded_code.h"

#include <algorithm>

#include "analysis/annotate/source_text.h"

namespace cppbench::analysis {
namespace {

std::vector<symbols::Instruction> decode_parts(const symbols::CodeBody& body,
                                               std::span<const std::uint64_t> starts) {
  std::vector<symbols::Instruction> instructions;
  for (const symbols::CodeBody::Part& part : body.parts) {
    for (auto& one : symbols::disassemble(body.architecture, part.bytes, part.address, starts)) {
      instructions.push_back(std::move(one));
    }
  }
  return instructions;
}

/// Sampled addresses only serve to restart after unknown bytes: an imported one need not be exact.
std::vector<symbols::Instruction> decode_body(const KeptBody& body) {
  std::vector<std::uint64_t> starts = symbols::span_starts(body.code);
  std::vector<symbols::Instruction> instructions = decode_parts(body.code, starts);
  const auto is_unknown = [](const auto& one) { return one.mnemonic == symbols::Instruction::kUnknown; };
  if (std::none_of(instructions.begin(), instructions.end(), is_unknown)) return instructions;
  for (const auto& [address, tally] : body.samples) starts.push_back(address);
  std::sort(starts.begin(), starts.end());
  return decode_parts(body.code, starts);
}

}  // namespace

DecodedBody::DecodedBody(const KeptBody& body)
    : instructions(decode_body(body)),
      stalls(body.code.architecture, instructions),
      own(instructions.size()),
      below(instructions.size()),
      simulated(instructions.size()) {
  for (const auto& [address, cost] : body.simulated) {
    if (const auto index = instruction_at(instructions, address)) simulated[*index] += cost;
  }
  for (const auto& [address, tally] : body.samples) {
    if (const auto index = instruction_at(instructions, address)) own[*index] += tally;
  }
  for (const auto& [call, tally] : body.calls) {
    if (const auto index = instruction_at(instructions, call.first)) below[*index][call.second] += tally;
  }
}

bool DecodedCode::has_changed(const KeptSource& source) {
  const auto [entry, is_new] = changed_.try_emplace(&source);
  if (is_new) entry->second = differs_from_file(source);
  return entry->second;
}

symbols::CodeBody::Span span_holding(const symbols::CodeBody& body, std::uint64_t address) {
  const auto next = std::partition_point(body.spans.begin(), body.spans.end(),
                                         [&](const auto& span) { return span.address <= address; });
  return next == body.spans.begin() ? symbols::CodeBody::Span{} : next[-1];
}

}  // namespace cppbench::analysis
