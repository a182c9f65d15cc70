#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "analysis/annotate/decoded_code.h"
#include "support/warning.h"

namespace cppbench::analysis {

/// Where one function's samples fell. docs/schemas/annotate.schema.json explains the fields.
struct Annotation {
  struct Position {
    std::optional<std::uint32_t> source;  // index into `sources`
    std::uint32_t line = 0;
  };
  struct Host {
    std::string function;
    std::string module;
    recording::Architecture architecture = recording::Architecture::unknown;
    bool inlined = false;
    std::uint64_t samples = 0;
  };
  struct Context {
    std::string function;
    std::optional<std::uint32_t> parent;
    Position call;
  };
  struct Callee {
    std::string function;
    std::optional<SampleTally> below;
  };
  struct Instruction {
    symbols::Instruction code;
    SampleTally own;
    std::uint32_t host = 0;
    std::uint32_t context = 0;
    Position position;
    std::uint32_t column = 0;
    std::uint32_t own_line = 0;
    std::optional<std::uint64_t> stalled_on;
    std::optional<Position> target;
    std::vector<Callee> callees;
    recording::SimulatedCost simulated;
    std::optional<double> trips;  // of the loop that this jump closes
  };
  struct Line {
    std::optional<std::string> text;
    SampleTally own;
    SampleTally below;
    recording::SimulatedCost simulated;
    std::optional<double> trips;  // of the busiest loop that ends on it
    std::vector<std::string> remarks;
  };
  struct Source {
    enum class State : std::uint8_t { same, changed, newer_than_binary, missing };

    std::string file;
    State state = State::same;
    std::map<std::uint32_t, Line> lines;
  };

  std::string function;
  Position definition;
  std::uint32_t last_line = 0;  // of its text
  std::string event;
  bool event_is_time = true;
  bool is_simulated = false;
  SampleTally total;
  double profile_total = 0;
  std::vector<Host> hosts;
  std::vector<Context> contexts;
  std::vector<Instruction> instructions;
  std::vector<Source> sources;
  Warnings warnings;

  double share(const SampleTally& part) const {
    return total.weight > 0 ? std::min(part.weight / total.weight, 1.0) : 0;
  }
  double profile_share(const SampleTally& part) const {
    return profile_total > 0 ? std::min(part.weight / profile_total, 1.0) : 0;
  }
};

/// It has no hosts if none of the function's code was kept.
Annotation annotate(DecodedCode& code, std::uint32_t function);

}  // namespace cppbench::analysis
