#pragma once

#include <optional>

#include "symbols/address_space.h"
#include "symbols/catalog.h"

namespace cppbench::symbols {

/// Turns one process's run-time addresses into locations.
struct ProcessView {
  Catalog& catalog;
  const AddressSpace& process;
  const AddressSpace& kernel;

  /// Nothing if no code is known to be there.
  std::optional<LocationId> locate(std::uint64_t address) const;
  LocationId unnamed(const std::string& place) const;
};

}  // namespace cppbench::symbols
