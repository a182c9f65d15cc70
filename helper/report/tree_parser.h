#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "support/json_fwd.h"

namespace cppbench::report {

/// Is given a node without its "children". Nodes are numbered depth first, and arrive after their children.
/// The parent of a root is analysis::TreeNode::kRoot. A member that other nodes have may be there as null.
using TreeNodeVisitor = std::function<void(std::uint32_t index, std::uint32_t parent, const Json& node)>;

/// Parses a JSON object, but hands the nodes of its "tree" to `visit` and leaves that member null. The tree
/// is most of a large profile, and to build it as JSON would take more time than all the rest of a command.
Json parse_visiting_tree(std::string_view text, const TreeNodeVisitor& visit);

}  // namespace cppbench::report
