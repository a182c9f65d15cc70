#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "analysis/profile.h"

/// What the exporters of a profile share.
namespace cppbench::report {

/// One line of text for each function. Other tools merge functions by name, so a name that several
/// functions share gains their file and line.
std::vector<std::string> distinct_function_names(const analysis::Profile& profile);

/// One part of each tree node's own cost, as a whole number. What rounding takes from a node goes to the
/// next, so the sum stays right even where the mean over the runs is below one event a node.
std::vector<std::uint64_t> whole_node_weights(const analysis::Profile& profile,
                                              const std::function<double(const analysis::Cost&)>& figure);
std::vector<std::uint64_t> whole_node_weights(const analysis::Profile& profile,
                                              const analysis::HeapFigure& figure);

/// The functions from a tree node up to its root.
std::vector<std::uint32_t> stack_of_node(const analysis::Profile& profile, std::uint32_t node);

/// Fails if the profile has no samples, since readers reject an empty file.
void require_samples_for_export(const analysis::Profile& profile);

}  // namespace cppbench::report
