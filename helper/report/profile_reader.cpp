#include <algorithm>

#include "report/heap/heap_json.h"
#include "report/profile_json.h"
#include "report/profile_names.h"
#include "report/ranks.h"
#include "report/simulated.h"
#include "report/tree_parser.h"
#include "support/error.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

template <typename T>
T member_or_default(const Json& json, const char* key) {
  const auto member = json.find(key);
  return member == json.end() || member->is_null() ? T{} : member->get<T>();
}

template <typename Enum, std::size_t kCount>
Enum enum_named(const std::array<std::string_view, kCount>& names, const Json& name) {
  const auto* found = std::find(names.begin(), names.end(), name.get<std::string>());
  if (found == names.end()) fail("{} is not a known value", name.dump());
  return static_cast<Enum>(found - names.begin());
}

class ProfileJsonReader {
 public:
  /// `json` gets all of the text but its tree.
  ProfileJsonReader(std::string_view text, Json& json) : json_(json) {
    json = parse_visiting_tree(text, [this](std::uint32_t index, std::uint32_t parent, const Json& node) {
      if (index >= profile_.tree.size()) profile_.tree.resize(index + 1);
      profile_.tree[index] = {parent, node.at("function"),
                              enum_named<analysis::Category>(kCategoryNames, node.at("category")),
                              figures(node)};
    });
    function_count_ = json.at("functions").size();
  }

  analysis::Profile read() && {
    if (!json_.at("format").is_number_unsigned() || json_.at("format") > kProfileFormat)
      fail("its format is unknown");
    profile_.name = json_.at("name");
    profile_.time = member_or_default<std::string>(json_, "time");
    profile_.median_time = member_or_default<std::string>(json_, "median_time");
    profile_.per_iteration = json_.value("per_iteration", false);
    profile_.same_work = json_.value("same_work", true);
    if (json_.contains("build")) profile_.build_id = json_["build"].at("id");
    profile_.invocation_id = member_or_default<std::string>(json_, "invocation_id");
    profile_.sampler = member_or_default<std::string>(json_, "sampler");
    profile_.event = member_or_default<std::string>(json_, "event");
    profile_.event_is_time = json_.at("event_is_time");
    profile_.has_waits = json_.at("has_waits");
    profile_.total = member_or_default<double>(json_, "total");
    json_.at("median_ns").get_to(profile_.median_ns);
    for (const auto& [name, pass] : json_.at("passes").items()) {
      profile_.passes[name] = {enum_named<analysis::PassOutcome::Status>(kPassStatusNames, pass.at("status")),
                               member_or_default<std::string>(pass, "reason")};
    }
    const Json& quality = json_.at("quality");
    profile_.quality = {quality.at("samples"),          quality.at("lost_samples"),
                        quality.at("truncated_stacks"), quality.at("unmeasured_samples"),
                        quality.at("balance_breaches"), quality.at("runs"),
                        quality.at("partial")};
    for (const Json& text : quality.at("warnings")) profile_.quality.warnings.push_back({.text = text});
    for (const Json& function : json_.at("functions")) read_function(function);
    if (!json_.contains("tree")) fail("it has no tree");
    for (const analysis::TreeNode& node : profile_.tree) existing_function(node.function);
    if (const Json& calls = json_.at("syscalls"); !calls.is_null()) {
      profile_.system_calls = {system_calls(calls.at("by_call")), system_calls(calls.at("by_function")),
                               system_calls(calls.at("startup"))};
    }
    if (const auto heap = json_.find("heap"); heap != json_.end() && !heap->is_null())
      profile_.heap = heap_from_json(*heap, function_count_);
    if (const Json simulated = member_or_default<Json>(json_, "simulated"); !simulated.is_null())
      profile_.simulated = simulated_from_json(simulated);
    if (const auto ranks = json_.find("ranks"); ranks != json_.end() && !ranks->is_null())
      profile_.ranks = ranks_from_json(*ranks, function_count_);
    for (const Json& json : json_.value("findings", Json::array())) {
      profile_.findings.push_back({json.at("rule"), function_index(json), json.at("file"), json.at("line"),
                                   json.at("at_stake_ns"), json.at("evidence"), json.at("advice")});
    }
    return std::move(profile_);
  }

 private:
  std::uint32_t function_index(const Json& json) const { return existing_function(json.at("function")); }

  std::uint32_t existing_function(std::uint32_t index) const {
    if (index >= function_count_) fail("function {} does not exist", index);
    return index;
  }

  /// An event that is not time has its amounts under the bare key.
  static double weight(const Json& json, const char* key, const char* key_of_time) {
    return member_or_default<double>(json, key) + member_or_default<double>(json, key_of_time);
  }

  static double total_weight(const Json& json) { return weight(json, "total", "total_ns"); }

  static analysis::HeapCost heap_cost(const Json& json, const char* key) {
    const auto member = json.find(key);
    return member == json.end() || member->is_null() ? analysis::HeapCost{} : heap_cost_from_json(*member);
  }

  static analysis::Figures figures(const Json& json) {
    return {.calls = json.at("calls").get<std::optional<double>>(),
            .self = {member_or_default<std::uint64_t>(json, "self_samples"), weight(json, "self", "self_ns"),
                     member_or_default<double>(json, "self_wait_ns"), heap_cost(json, "heap")},
            .total = {member_or_default<std::uint64_t>(json, "total_samples"), total_weight(json),
                      member_or_default<double>(json, "wait_ns"), heap_cost(json, "heap_total")},
            .syscalls = member_or_default<std::map<std::string, double>>(json, "syscalls")};
  }

  void read_function(const Json& json) {
    using symbols::Origin;
    constexpr std::array kOrigins{Origin::user,    Origin::standard_library, Origin::standard_library,
                                  Origin::harness, Origin::system,           Origin::generated};
    const auto index = static_cast<std::uint32_t>(profile_.functions.size());
    analysis::FunctionProfile& entry = profile_.functions.emplace_back();
    entry.id = index;
    entry.category = enum_named<analysis::Category>(kCategoryNames, json.at("category"));
    entry.function = {
        .name = json.at("name"),
        .full_name = json.at("full_name"),
        .file = member_or_default<std::string>(json, "file"),
        .line = member_or_default<std::uint32_t>(json, "line"),
        .module = member_or_default<std::string>(json, "module"),
        .origin = kOrigins[static_cast<std::size_t>(entry.category)],
        .domain = member_or_default<std::string>(json, "domain"),
        .guest_address = member_or_default<std::optional<std::uint64_t>>(json, "guest_address")};
    entry.figures = figures(json);
    if (json.contains("simulated")) entry.simulated = simulated_from_json(json["simulated"]);
    if (const Json& traced = json.at("traced"); !traced.is_null()) {
      entry.traced = {traced.at("calls"), member_or_default<double>(traced, "min_ns"),
                      member_or_default<double>(traced, "median_ns"),
                      member_or_default<double>(traced, "p99_ns"),
                      member_or_default<double>(traced, "max_ns")};
    }
    for (const Json& edge : json.at("callees")) {
      profile_.edges.push_back({index,
                                function_index(edge),
                                edge.at("calls").get<std::optional<double>>(),
                                {edge.at("samples"), total_weight(edge), 0, heap_cost(edge, "heap_total")}});
    }
  }

  std::vector<analysis::SystemCallTotal> system_calls(const Json& list) const {
    std::vector<analysis::SystemCallTotal> totals;
    for (const Json& json : list) {
      totals.push_back({json.at("name"), json.at("count"), json.at("errors"), json.at("time_ns")});
      if (json.contains("function")) totals.back().function = function_index(json);
    }
    return totals;
  }

  const Json& json_;
  std::size_t function_count_ = 0;
  analysis::Profile profile_;
};

}  // namespace

analysis::Profile read_profile_json(const fs::path& file, Json* all_but_tree) {
  const std::string text = read_file(file);
  Json json;
  try {
    return ProfileJsonReader(text, all_but_tree != nullptr ? *all_but_tree : json).read();
  } catch (const std::exception& error) {
    read_stored_json(file, kProfileFormat);  // fails with the cause if it is no JSON, or of a newer format
    fail("{} is damaged: {}", file.string(), error.what());
  }
}

}  // namespace cppbench::report
