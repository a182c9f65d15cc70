#pragma once

#include <optional>

#include "analysis/annotate/decoded_code.h"

namespace cppbench::analysis {

using Loop = LoadStalls::Loop;

/// The samples on the loop's own instructions.
double weight_in(const DecodedBody& body, Loop loop);

/// The loops that hold no other, and have at least this weight.
std::vector<Loop> hot_inner_loops(const DecodedBody& body, double least_weight);

/// Whether the loop works on several values with one instruction.
bool uses_vectors(const DecodedBody& body, Loop loop);

/// Whether the loop is one block of scalar arithmetic on neighbouring elements of arrays, in which no
/// iteration needs the result of the one before, but for a sum or the like. Vector instructions could do such
/// a loop's work.
bool could_use_vectors(recording::Architecture architecture, const DecodedBody& body, Loop loop);

/// The mean iterations for each time that the simulated program entered the loop.
std::optional<double> trips_of(const DecodedBody& body, Loop loop);

}  // namespace cppbench::analysis
