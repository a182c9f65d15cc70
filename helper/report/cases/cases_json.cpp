#include "report/cases/cases_json.h"

#include "report/bench/json_fields.h"

namespace cppbench::report {
namespace fields {

std::array<std::string_view, 4> enum_names(Names, analysis::CaseStatus) {
  return {"measured", "skipped", "failed", "gone"};
}

void list_fields(Fields& field, analysis::CaseArgument& argument) {
  field("name", argument.name);
  field("value", argument.value);
}

void list_fields(Fields& field, analysis::CaseResult& one) {
  field("name", one.name);
  field("folder", one.folder);
  field("status", one.status);
  field("message", one.message);
  field("combination", one.combination);
  field("family", one.family);
  field("arguments", one.arguments);
}

void list_fields(Fields& field, analysis::CaseScaling& scaling) {
  field("parameter", scaling.parameter);
  field("series", scaling.series);
  field("exponent", scaling.fit.exponent);
  field("ci_low", scaling.fit.ci_low);
  field("ci_high", scaling.fit.ci_high);
  field("cases", scaling.cases);
  field("sizes", scaling.sizes);
}

void list_fields(Fields& field, project::Shard& shard) {
  field("index", shard.index);
  field("count", shard.count);
}

void list_fields(Fields& field, analysis::Suite& suite) {
  field("name", suite.name);
  field("time", suite.time);
  field("shard", suite.shard);
  field("gate", suite.gate);
  field("max_exponent", suite.max_exponent);
  field("warnings", suite.warnings);
  field("scaling", suite.scaling);
  field("cases", suite.cases);
}

}  // namespace fields

namespace {
constexpr int kCasesFormat = 1;
}

Json cases_to_json(const analysis::Suite& suite) {
  Json json{{"format", kCasesFormat}};
  json.update(fields::Fields::write(suite));
  return json;
}

analysis::Suite read_cases_json(const fs::path& file) {
  const Json json = read_stored_json(file, kCasesFormat);
  try {
    analysis::Suite suite;
    fields::Fields::read(json, "", suite);
    for (const analysis::CaseScaling& scaling : suite.scaling)
      if (scaling.cases.size() != scaling.sizes.size())
        fail("the scaling with {} lacks sizes", scaling.parameter);
    return suite;
  } catch (const Error& error) {
    fail("{} is damaged: {}. Run the benchmark again.", file.string(), error.what());
  }
}

}  // namespace cppbench::report
