#pragma once

#include <vector>

#include "symbols/unwind/process_view.h"

namespace cppbench::symbols {

struct Frame {
  LocationId location = 0;
  bool is_call = false;  // found by a return address, where others were interrupted
};

/// Appends the frames of a copied stack, leaf first. Returns whether it got to the outermost one. It stops
/// rather than guess.
bool unwind(const ProcessView& view, const Abi& abi, const recording::Registers& registers,
            std::string_view memory, std::vector<Frame>& frames);

/// The location of the call that a return address belongs to, with pointer authentication bits removed from
/// the address.
std::optional<LocationId> locate_return(const ProcessView& view, const Abi& abi, std::uint64_t& address);

}  // namespace cppbench::symbols
