#include "report/exports/speedscope.h"

#include <algorithm>

#include "report/exports/profile_stacks.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

Json speedscope_frames(const analysis::Profile& profile) {
  const std::vector<std::string> names = distinct_function_names(profile);
  Json frames = Json::array();
  for (std::size_t index = 0; index < names.size(); ++index) {
    const symbols::Function& function = profile.functions[index].function;
    Json& frame = frames.emplace_back(Json{{"name", names[index]}});
    if (!function.file.empty()) frame["file"] = function.file;
    if (function.line != 0) frame["line"] = function.line;
  }
  return frames;
}

Json speedscope_profile(const analysis::Profile& profile, double analysis::Cost::*figure,
                        const std::string& title, bool is_time) {
  Json stacks = Json::array();
  Json weights = Json::array();
  double total = 0;
  for (std::uint32_t node = 0; node < profile.tree.size(); ++node) {
    const double weight = profile.tree[node].figures.self.*figure;
    if (weight <= 0) continue;
    auto stack = stack_of_node(profile, node);
    std::reverse(stack.begin(), stack.end());
    stacks.push_back(stack);
    weights.push_back(weight);
    total += weight;
  }
  return {{"type", "sampled"},
          {"name", profile.name + ": " + title},
          {"unit", is_time ? "nanoseconds" : "none"},
          {"startValue", 0},
          {"endValue", total},
          {"samples", std::move(stacks)},
          {"weights", std::move(weights)}};
}

}  // namespace

std::string to_speedscope(const analysis::Profile& profile) {
  require_samples_for_export(profile);
  Json profiles = Json::array();
  profiles.push_back(speedscope_profile(profile, &analysis::Cost::weight,
                                        profile.event_is_time ? "CPU time" : profile.event,
                                        profile.event_is_time));
  Json waiting = speedscope_profile(profile, &analysis::Cost::wait_ns, "waiting time", true);
  if (!waiting["samples"].empty()) profiles.push_back(std::move(waiting));

  const Json file = {{"$schema", "https://www.speedscope.app/file-format-schema.json"},
                     {"name", profile.name},
                     {"exporter", "cppbench " CPPBENCH_VERSION},
                     {"activeProfileIndex", 0},
                     {"shared", {{"frames", speedscope_frames(profile)}}},
                     {"profiles", std::move(profiles)}};
  return dump_json(file, -1) + '\n';
}

}  // namespace cppbench::report
