#include "report/tree_parser.h"

#include <deque>
#include <utility>
#include <vector>

#include "analysis/profile.h"
#include "support/error.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

/// The members that Json::sax_parse calls.
class TreeParser {
 public:
  TreeParser(Json& root, const TreeNodeVisitor& visit) : member_(&root), visit_(visit) {}

  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(Json::number_integer_t value) { return put(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return put(value); }
  bool number_float(double value, const std::string& /*text*/) { return put(value); }
  bool string(const std::string& value) { return put(value); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }

  bool key(const std::string& name) {
    const Open& object = open_.back();
    expects_nodes_ = object.is_node ? name == "children" : open_.size() == 1 && name == "tree";
    member_ = &(*object.json)[name];
    return true;
  }

  bool start_object(std::size_t /*size*/) {
    if (!is_among_nodes()) {
      open_.push_back({&(place() = Json::object())});
      return true;
    }
    // All nodes of one depth share an object, which soon has every key.
    if (node_of_depth_.size() == path_.size()) node_of_depth_.push_back(Json::object());
    Json& node = node_of_depth_[path_.size()];
    for (Json& member : node) member = nullptr;
    path_.push_back(node_count_++);
    open_.push_back({&node, true});
    return true;
  }

  bool end_object() {
    if (open_.back().is_node) {
      const std::uint32_t index = path_.back();
      path_.pop_back();
      visit_(index, path_.empty() ? analysis::TreeNode::kRoot : path_.back(), *open_.back().json);
    }
    open_.pop_back();
    return true;
  }

  bool start_array(std::size_t /*size*/) {
    open_.push_back({std::exchange(expects_nodes_, false) ? nullptr : &(place() = Json::array())});
    return true;
  }

  bool end_array() {
    open_.pop_back();
    return true;
  }

  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const std::exception& error) {
    fail("{}", error.what());
  }

 private:
  /// An object or an array that has not ended yet.
  struct Open {
    Json* json;  // null for a list of nodes
    bool is_node = false;
  };

  bool is_among_nodes() const { return !open_.empty() && open_.back().json == nullptr; }

  /// Where the next value goes.
  Json& place() {
    if (expects_nodes_ || is_among_nodes()) fail("the tree is not made of lists of nodes");
    return !open_.empty() && open_.back().json->is_array() ? open_.back().json->emplace_back() : *member_;
  }

  template <typename Value>
  bool put(const Value& value) {
    place() = value;
    return true;
  }

  std::vector<Open> open_;
  Json* member_;
  bool expects_nodes_ = false;
  std::deque<Json> node_of_depth_;
  std::vector<std::uint32_t> path_;  // the numbers of the open nodes
  std::uint32_t node_count_ = 0;
  const TreeNodeVisitor& visit_;
};

}  // namespace

Json parse_visiting_tree(std::string_view text, const TreeNodeVisitor& visit) {
  Json root;
  TreeParser parser(root, visit);
  Json::sax_parse(text.begin(), text.end(), &parser);
  return root;
}

}  // namespace cppbench::report
