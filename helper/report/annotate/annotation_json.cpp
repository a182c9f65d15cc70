#include "report/annotate/annotation_json.h"

#include "report/annotate/architecture_names.h"
#include "report/json_room.h"
#include "report/simulated.h"

namespace cppbench::report {
namespace {

using analysis::Annotation;

class AnnotationJson {
 public:
  AnnotationJson(const Annotation& annotation, AnnotationDetail detail)
      : annotation_(annotation), spells_out_(detail == AnnotationDetail::spelled_out) {}

  Json compose() const {
    Json json{{"format", 1},
              {"function", annotation_.function},
              {"file", file_of(annotation_.definition)},
              {"line", known(annotation_.definition.line)},
              {"event", annotation_.event},
              {"event_is_time", annotation_.event_is_time},
              {"total_samples", annotation_.total.samples},
              {"total", annotation_.total.weight},
              {"profile_share", annotation_.profile_share(annotation_.total)},
              {"warnings", texts_of(annotation_.warnings)}};
    json["simulation"] = annotation_.is_simulated ? Json(simulation_label()) : Json();
    json["hosts"] = list(annotation_.hosts);
    json["contexts"] = list(annotation_.contexts);
    json["sources"] = list(annotation_.sources);
    json["instructions"] = list(annotation_.instructions);
    return json;
  }

 private:
  static Json known(std::uint32_t number) { return number != 0 ? Json(number) : Json(); }

  Json file_of(const Annotation::Position& position) const {
    return position.source ? Json(annotation_.sources[*position.source].file) : Json();
  }

  template <typename Item>
  Json list(const std::vector<Item>& items) const {
    Json json = Json::array();
    for (const Item& item : items) json.push_back(describe(item));
    return json;
  }

  void add_position(Json& json, const Annotation::Position& position) const {
    json["source"] = position.source;
    if (spells_out_) json["file"] = file_of(position);
    json["line"] = known(position.line);
  }

  void add_simulated(Json& json, const recording::SimulatedCost& cost, std::optional<double> trips) const {
    if (annotation_.is_simulated) json["simulated"] = simulated_to_json(cost);
    if (trips) json["trips"] = json_number(*trips);
  }

  static Json describe(const Annotation::Host& host) {
    return {{"function", host.function},
            {"module", host.module},
            {"architecture", architecture_name(host.architecture)},
            {"inlined", host.inlined},
            {"samples", host.samples}};
  }

  static Json describe(const Annotation::Context& context) {
    return {{"function", context.function},
            {"parent", context.parent},
            {"source", context.call.source},
            {"line", known(context.call.line)}};
  }

  Json describe(const Annotation::Source& source) const {
    constexpr std::array<const char*, 4> kStates{"same", "changed", "newer_than_binary", "missing"};
    Json lines = Json::array();
    for (const auto& [number, line] : source.lines) {
      lines.push_back({{"line", number},
                       {"text", line.text},
                       {"samples", line.own.samples},
                       {"share", annotation_.share(line.own)},
                       {"callee_samples", line.below.samples}});
      if (!line.remarks.empty()) lines.back()["remarks"] = line.remarks;
      add_simulated(lines.back(), line.simulated, line.trips);
    }
    return {
        {"file", source.file}, {"state", kStates[static_cast<std::size_t>(source.state)]}, {"lines", lines}};
  }

  Json describe(const Annotation::Callee& callee) const {
    const auto& below = callee.below;
    return {{"function", callee.function},
            {"samples", below ? Json(below->samples) : Json()},
            {"total", below ? Json(below->weight) : Json()},
            {"profile_share", below ? Json(annotation_.profile_share(*below)) : Json()}};
  }

  Json describe(const Annotation::Instruction& row) const {
    Json json = object_with_room(16);
    json["address"] = row.code.address;
    json["mnemonic"] = row.code.mnemonic;
    json["operands"] = row.code.operands;
    json["samples"] = row.own.samples;
    json["share"] = annotation_.share(row.own);
    json["host"] = row.host;
    json["context"] = row.context;
    add_position(json, row.position);
    json["column"] = known(row.column);
    json["own_line"] = known(row.own_line);
    if (spells_out_) {
      Json& chain = json["inlined_into"] = Json::array();
      for (auto outer = annotation_.contexts[row.context].parent; outer;
           outer = annotation_.contexts[*outer].parent) {
        chain.push_back(annotation_.contexts[*outer].function);
      }
    }
    json["stalled_on"] = row.stalled_on;
    add_simulated(json, row.simulated, row.trips);
    if (row.target) add_position(json["target"] = {{"address", row.code.target}}, *row.target);
    if (!row.callees.empty()) json["callees"] = list(row.callees);
    return json;
  }

  const Annotation& annotation_;
  bool spells_out_;
};

}  // namespace

Json annotation_to_json(const Annotation& annotation, AnnotationDetail detail) {
  return AnnotationJson(annotation, detail).compose();
}

}  // namespace cppbench::report
