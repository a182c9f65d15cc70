#pragma once

#include "analysis/profile.h"

namespace cppbench::analysis {

/// The profile as a user thinks of the program: what runs inside the standard library or the system belongs
/// to the call that entered it. Functions keep their indices, and internal ones are left with no self weight.
Profile fold_internals(const Profile& profile);

struct HotContext {
  std::uint32_t node = 0;
  std::uint32_t under = 0;  // its nearest ancestor among the hot ones
};

/// The heaviest contexts above a share of the whole, in the tree's order. Of a chain of calls that only hand
/// their time on, the first and the last are enough.
std::vector<HotContext> hot_contexts(const Profile& profile, double least_share, std::size_t most);

/// The self weight of generated code that shares a domain, or a domain and a guest address.
struct GeneratedTotal {
  std::string domain;
  std::optional<std::uint64_t> guest_address;
  std::uint64_t samples = 0;
  double self = 0;
};

/// Heaviest first.
std::vector<GeneratedTotal> generated_by_domain(const Profile& profile);
std::vector<GeneratedTotal> generated_by_guest_address(const Profile& profile);

}  // namespace cppbench::analysis
