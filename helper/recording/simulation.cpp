#include "recording/simulation.h"

#include <algorithm>
#include <array>
#include <vector>

#include "support/error.h"
#include "support/text.h"

namespace cppbench::recording {
namespace {

using SimulatedMember = double SimulatedCost::*;

constexpr std::array<SimulatedMember, 5> kSimulatedMembers{
    &SimulatedCost::executions, &SimulatedCost::l1_misses, &SimulatedCost::ll_misses,
    &SimulatedCost::mispredictions, &SimulatedCost::jumps};

/// Null for the reads, the writes and the branches, which only their misses are kept of.
SimulatedMember member_for_event(std::string_view event) {
  if (event == "Ir") return &SimulatedCost::executions;
  if (starts_with_any(event, {"I1m", "D1m"})) return &SimulatedCost::l1_misses;
  if (starts_with_any(event, {"ILm", "DLm"})) return &SimulatedCost::ll_misses;
  return event == "Bcm" || event == "Bim" ? &SimulatedCost::mispredictions : nullptr;
}

std::uint64_t callgrind_number(std::string_view word) {
  const auto number = word.starts_with("0x") ? parse_number<std::uint64_t>(word.substr(2), 16)
                                             : parse_number<std::uint64_t>(word);
  if (!number) fail("callgrind wrote \"{}\" where a number belongs", printable(word));
  return *number;
}

}  // namespace

SimulatedCost& SimulatedCost::operator+=(const SimulatedCost& more) {
  for (const SimulatedMember member : kSimulatedMembers) this->*member += more.*member;
  return *this;
}

SimulatedCost SimulatedCost::divided_by(double divisor) const {
  SimulatedCost part = *this;
  for (const SimulatedMember member : kSimulatedMembers) part.*member /= divisor;
  return part;
}

Simulation& Simulation::operator+=(const Simulation& more) {
  for (const auto& [binary, costs] : more.instructions) {
    std::map<std::uint64_t, SimulatedCost>& sums = instructions[binary];
    for (const auto& [address, cost] : costs) sums[address] += cost;
  }
  total += more.total;
  parts += more.parts;
  return *this;
}

Simulation read_callgrind_parts(std::string_view output, std::string_view trigger) {
  Simulation simulation;
  std::vector<SimulatedMember> events;
  std::string binary = "???";
  bool is_wanted = false;
  std::string_view previous;
  for (std::string_view line; !output.empty(); previous = line) {
    line = trim(output.substr(0, output.find('\n')));
    output.remove_prefix(std::min(output.find('\n'), output.size() - 1) + 1);
    if (line.starts_with("desc: Trigger: ")) {
      is_wanted = line.ends_with(trigger);
      simulation.parts += is_wanted ? 1 : 0;
      binary = "???";
    } else if (line.starts_with("events: ")) {
      events.clear();
      for (const std::string& event : split(line.substr(line.find(' ') + 1), ' '))
        events.push_back(member_for_event(event));
    } else if (line.starts_with("ob=")) {
      binary = line.substr(3);
    } else if (is_wanted && line.starts_with('0') &&
               !previous.starts_with("calls=")) {  // that one has a call's total
      const std::vector<std::string> words = split(line, ' ');
      SimulatedCost cost;
      for (std::size_t column = 1; column < std::min(words.size(), events.size() + 1); ++column)
        if (const SimulatedMember member = events[column - 1])
          cost.*member += static_cast<double>(callgrind_number(words[column]));
      if (starts_with_any(previous, {"jump=", "jcnd="}))
        cost.jumps =
            static_cast<double>(callgrind_number(previous.substr(5, previous.find_first_of("/ ") - 5)));
      simulation.instructions[binary][callgrind_number(words.front())] += cost;
      simulation.total += cost;
    }
  }
  return simulation;
}

}  // namespace cppbench::recording
