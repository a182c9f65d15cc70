#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace cppbench::agent {

/// The kernel's functions that hold these addresses, each as "address size name" in decimal. There are none
/// where the kernel hides its addresses.
std::vector<std::string> kernel_symbols_for(const std::set<std::uint64_t>& addresses);

}  // namespace cppbench::agent
