#include "report/profile_json.h"

#include <algorithm>
#include <cmath>

#include "analysis/profile_views.h"
#include "report/heap/heap_json.h"
#include "report/json_room.h"
#include "report/profile_names.h"
#include "report/ranks.h"
#include "report/simulated.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json rounded(double value, double steps) { return std::round(value * steps) / steps; }

Json duration_or_null(double ns) { return ns < analysis::CallDurations::kResolutionNs ? Json() : Json(ns); }

Json share_of(double part, double whole) {
  return whole > 0 ? rounded(std::min(part / whole, 1.0), 1e6) : Json();
}

class ProfileJsonWriter {
 public:
  explicit ProfileJsonWriter(const analysis::Profile& profile) : profile_(profile) {}

  Json write(Json context) const {
    const bool sampled = !profile_.sampler.empty();
    Json json = object_with_room(context.size() + 23);
    json["format"] = kProfileFormat;
    json["name"] = profile_.name;
    json["time"] = text_or_null(profile_.time);
    json["sampler"] = text_or_null(profile_.sampler);
    json["event"] = text_or_null(profile_.event);
    json["event_is_time"] = profile_.event_is_time;
    json["has_waits"] = profile_.has_waits;
    json["per_iteration"] = profile_.per_iteration;
    json["same_work"] = profile_.same_work;
    json["total"] = sampled ? Json(profile_.total) : Json();
    json["total_ns"] = sampled && profile_.event_is_time ? Json(profile_.total) : Json();
    json["median_ns"] = profile_.median_ns;
    json["median_time"] = text_or_null(profile_.median_time);
    json["invocation_id"] = text_or_null(profile_.invocation_id);
    json["passes"] = passes();
    json["quality"] = quality();
    for (auto member = context.begin(); member != context.end(); ++member)
      json[member.key()] = std::move(*member);
    json["findings"] = findings();
    json["simulated"] = profile_.simulated ? simulated_to_json(*profile_.simulated) : Json();
    if (profile_.simulated) json["simulated"]["label"] = simulation_label();
    json["ranks"] = profile_.ranks ? ranks_to_json(profile_) : Json();
    json["functions"] = functions();
    json["syscalls"] = profile_.system_calls ? system_calls(*profile_.system_calls) : Json();
    json["heap"] = profile_.heap ? heap_to_json(*profile_.heap) : Json();
    json["generated"] = {{"by_domain", generated(analysis::generated_by_domain(profile_))},
                         {"by_guest_address", generated(analysis::generated_by_guest_address(profile_))}};
    json["tree"] = tree();
    return json;
  }

 private:
  Json passes() const {
    Json json = Json::object();
    for (const auto& [name, outcome] : profile_.passes) {
      json[name] = {{"status", kPassStatusNames[static_cast<std::size_t>(outcome.status)]},
                    {"reason", text_or_null(outcome.reason)}};
    }
    return json;
  }

  Json findings() const {
    Json json = Json::array();
    for (const analysis::Finding& finding : profile_.findings) {
      json.push_back({{"rule", finding.rule},
                      {"function", finding.function},
                      {"file", finding.file},
                      {"line", finding.line},
                      {"at_stake_ns", finding.at_stake_ns},
                      {"evidence", finding.evidence},
                      {"advice", finding.advice}});
    }
    return json;
  }

  Json quality() const {
    const analysis::Quality& quality = profile_.quality;
    return {{"samples", quality.samples},
            {"lost_samples", quality.lost_samples},
            {"truncated_stacks", quality.truncated_stacks},
            {"unmeasured_samples", quality.unmeasured_samples},
            {"balance_breaches", quality.balance_breaches},
            {"uncounted_share", quality.uncounted_share ? Json(*quality.uncounted_share) : Json()},
            {"runs", quality.runs},
            {"partial", quality.partial},
            {"warnings", texts_of(quality.warnings)}};
  }

  void add_weight(Json& json, const std::string& key, double weight, bool resolved) const {
    json[key + "_ns"] = resolved && profile_.event_is_time ? Json(weight) : Json();
    if (!profile_.event_is_time) json[key] = resolved ? Json(weight) : Json();
  }

  Json heap_or_null(const analysis::Cost& cost) const {
    return profile_.heap ? heap_cost_to_json(cost.heap) : Json();
  }

  void add_figures(Json& json, analysis::Category category, const analysis::Figures& figures) const {
    const bool resolved = figures.total.samples > 0;
    json["category"] = kCategoryNames[static_cast<std::size_t>(category)];
    json["calls"] = json_number(figures.calls);
    json["self_samples"] = profile_.sampler.empty() ? Json() : Json(figures.self.samples);
    json["total_samples"] = profile_.sampler.empty() ? Json() : Json(figures.total.samples);
    add_weight(json, "self", figures.self.weight, resolved);
    add_weight(json, "total", figures.total.weight, resolved);
    const std::optional<double> mean = profile_.weight_of_a_call(figures);
    json["mean_ns"] = mean && profile_.event_is_time ? rounded(*mean, 1e3) : Json();
    json["wait_ns"] = profile_.has_waits ? Json(figures.total.wait_ns) : Json();
    json["self_wait_ns"] = profile_.has_waits ? Json(figures.self.wait_ns) : Json();
    json["heap"] = heap_or_null(figures.self);
    json["heap_total"] = heap_or_null(figures.total);
    json["syscalls"] = profile_.system_calls ? Json::object() : Json();
    for (const auto& [name, count] : figures.syscalls) json["syscalls"][name] = json_number(count);
  }

  void add_share(Json& json, const std::string& key, double weight, bool resolved) const {
    const bool known = resolved && profile_.total > 0;
    json[key] = known ? share_of(weight, profile_.total) : Json();
    json[key + "_error"] =
        known ? rounded(analysis::sampling_error(json[key], profile_.quality.samples), 1e6) : Json();
  }

  Json function(const analysis::FunctionProfile& entry) const {
    const symbols::Function& function = entry.function;
    Json json = object_with_room(30);
    json["name"] = function.name;
    json["full_name"] = function.full_name.empty() ? function.name : function.full_name;
    json["file"] = text_or_null(function.file);
    json["line"] = function.line > 0 ? Json(function.line) : Json();
    json["module"] = text_or_null(function.module);
    if (!function.domain.empty()) json["domain"] = function.domain;
    if (function.guest_address) json["guest_address"] = *function.guest_address;
    add_figures(json, entry.category, entry.figures);
    add_share(json, "self_share", entry.figures.self.weight, entry.figures.total.samples > 0);
    add_share(json, "total_share", entry.figures.total.weight, entry.figures.total.samples > 0);
    json["traced"] = nullptr;
    if (const auto& traced = entry.traced) {
      json["traced"] = {{"calls", traced->calls},
                        {"min_ns", duration_or_null(traced->min_ns)},
                        {"median_ns", duration_or_null(traced->median_ns)},
                        {"p99_ns", duration_or_null(traced->p99_ns)},
                        {"max_ns", duration_or_null(traced->max_ns)}};
    }
    if (profile_.simulated) json["simulated"] = simulated_to_json(entry.simulated);
    json["sole_caller"] = false;
    json["callers"] = Json::array();
    json["callees"] = Json::array();
    return json;
  }

  Json edge_to(std::uint32_t other, const analysis::CallEdge& edge) const {
    const auto share_in = [&](std::uint32_t function) {
      return edge.total.samples > 0
                 ? share_of(edge.total.weight, profile_.functions[function].figures.total.weight)
                 : Json();
    };
    Json json = object_with_room(9);
    json["function"] = other;
    json["name"] = profile_.functions[other].function.name;
    json["calls"] = json_number(edge.calls);
    json["samples"] = edge.total.samples;
    add_weight(json, "total", edge.total.weight, edge.total.samples > 0);
    json["heap_total"] = heap_or_null(edge.total);
    json["caller_share"] = share_in(edge.caller);
    json["callee_share"] = share_in(edge.callee);
    return json;
  }

  Json functions() const {
    Json json = Json::array();
    for (const analysis::FunctionProfile& entry : profile_.functions) json.push_back(function(entry));
    std::vector<analysis::CallEdge> edges = profile_.edges;
    std::stable_sort(edges.begin(), edges.end(),
                     [](auto& a, auto& b) { return a.total.weight > b.total.weight; });
    std::vector<int> other_callers(profile_.functions.size());
    for (const analysis::CallEdge& edge : edges) {
      json[edge.callee]["callers"].push_back(edge_to(edge.caller, edge));
      json[edge.caller]["callees"].push_back(edge_to(edge.callee, edge));
      if (edge.caller != edge.callee) json[edge.callee]["sole_caller"] = ++other_callers[edge.callee] == 1;
    }
    return json;
  }

  // Built from the last node back, so that each subtree is whole when it is moved into its parent.
  Json tree() const {
    std::vector<Json::array_t> children(profile_.tree.size() + 1);
    const auto take_children = [&](std::size_t node) {
      std::reverse(children[node].begin(), children[node].end());
      return Json(std::move(children[node]));
    };
    for (std::size_t index = profile_.tree.size(); index-- > 0;) {
      const analysis::TreeNode& node = profile_.tree[index];
      Json json = object_with_room(17);
      json["name"] = profile_.functions[node.function].function.name;
      json["function"] = node.function;
      add_figures(json, node.category, node.figures);
      json["children"] = take_children(index);
      (node.parent == analysis::TreeNode::kRoot ? children.back() : children[node.parent])
          .push_back(std::move(json));
    }
    return take_children(profile_.tree.size());
  }

  static Json system_calls(const analysis::SystemCalls& calls) {
    const auto list = [](const std::vector<analysis::SystemCallTotal>& totals) {
      Json json = Json::array();
      for (const analysis::SystemCallTotal& total : totals) {
        json.push_back({{"name", total.name},
                        {"count", json_number(total.count)},
                        {"errors", json_number(total.errors)},
                        {"time_ns", total.time_ns}});
        if (total.function) json.back()["function"] = *total.function;
      }
      return json;
    };
    return {{"by_call", list(calls.by_call)},
            {"by_function", list(calls.by_function)},
            {"startup", list(calls.startup)}};
  }

  static Json generated(const std::vector<analysis::GeneratedTotal>& totals) {
    Json json = Json::array();
    for (const analysis::GeneratedTotal& total : totals) {
      json.push_back({{"domain", text_or_null(total.domain)},
                      {"guest_address", total.guest_address},
                      {"self_samples", total.samples},
                      {"self", total.self}});
    }
    return json;
  }

  const analysis::Profile& profile_;
};

}  // namespace

Json profile_to_json(const analysis::Profile& profile, Json context) {
  return ProfileJsonWriter(profile).write(std::move(context));
}

}  // namespace cppbench::report
