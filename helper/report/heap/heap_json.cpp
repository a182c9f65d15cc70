#include "report/heap/heap_json.h"

#include "report/json_room.h"
#include "support/error.h"

namespace cppbench::report {
namespace {

Json live_bytes_to_json(const recording::LiveBytes& live) {
  return {{"step_ns", json_number(live.step_ns)}, {"bytes", live.bytes}};
}

recording::LiveBytes live_bytes_from_json(const Json& json) {
  return {json.at("step_ns"), json.at("bytes").get<std::vector<std::uint64_t>>()};
}

}  // namespace

Json heap_cost_to_json(const analysis::HeapCost& cost) {
  Json json = object_with_room(analysis::kHeapFigures.size());
  for (const analysis::HeapFigure& figure : analysis::kHeapFigures)
    json[figure.name] = json_number(cost.*figure.member);
  return json;
}

analysis::HeapCost heap_cost_from_json(const Json& json) {
  analysis::HeapCost cost;
  for (const analysis::HeapFigure& figure : analysis::kHeapFigures)
    cost.*figure.member = json.at(figure.name);
  return cost;
}

Json heap_to_json(const analysis::HeapProfile& heap) {
  Json json = heap_cost_to_json(heap.total);
  json["in_regions"] = heap.in_regions;
  json["resident_peak_bytes"] = json_number(heap.resident_peak_bytes);
  json["over_time"] = live_bytes_to_json(heap.over_time);
  json["mapped_over_time"] = live_bytes_to_json(heap.mapped_over_time);
  json["sizes"] = Json::array();
  for (const recording::SizeClass& size_class : heap.sizes) {
    json["sizes"].push_back({{"up_to_bytes", size_class.up_to_bytes},
                             {"allocations", json_number(size_class.allocations)},
                             {"allocated_bytes", json_number(size_class.bytes)}});
  }
  json["lines"] = Json::array();
  for (const analysis::HeapLine& line : heap.lines) {
    json["lines"].push_back({{"function", line.function},
                             {"file", line.file.empty() ? Json() : Json(line.file)},
                             {"line", line.file.empty() ? Json() : Json(line.line)},
                             {"heap", heap_cost_to_json(line.cost)}});
  }
  return json;
}

analysis::HeapProfile heap_from_json(const Json& json, std::size_t function_count) {
  analysis::HeapProfile heap{
      .total = heap_cost_from_json(json),
      .in_regions = json.at("in_regions"),
      .resident_peak_bytes = json.at("resident_peak_bytes").get<std::optional<double>>(),
      .over_time = live_bytes_from_json(json.at("over_time")),
      .mapped_over_time = live_bytes_from_json(json.at("mapped_over_time"))};
  for (const Json& size_class : json.at("sizes"))
    heap.sizes.push_back(
        {size_class.at("up_to_bytes"), size_class.at("allocations"), size_class.at("allocated_bytes")});
  for (const Json& stored : json.at("lines")) {
    analysis::HeapLine& line = heap.lines.emplace_back();
    line.function = stored.at("function");
    if (line.function >= function_count) fail("function {} does not exist", line.function);
    line.cost = heap_cost_from_json(stored.at("heap"));
    if (stored.at("file").is_null()) continue;
    line.file = stored.at("file");
    line.line = stored.at("line");
  }
  return heap;
}

}  // namespace cppbench::report
