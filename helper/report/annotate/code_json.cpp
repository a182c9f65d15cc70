#include "report/annotate/code_json.h"

#include "report/annotate/architecture_names.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"
#include "symbols/code/disassembler.h"

// Records are arrays of their fields in the order of their structs, since there are very many.
namespace cppbench::report {
namespace {

using symbols::CodeBody;

constexpr int kCodeFormat = 1;

template <typename... Fields>
void pack_record(Json& records, const Fields&... fields) {
  Json& record = records.emplace_back(Json::array());
  (record.emplace_back(fields), ...);
}

template <typename... Fields>
void unpack_record(const Json& record, Fields&... fields) {
  std::size_t index = 0;
  (record.at(index++).get_to(fields), ...);
}

Json pack_body(const analysis::KeptBody& body) {
  const CodeBody& code = body.code;
  Json json{{"module", code.module}, {"architecture", architecture_name(code.architecture)}};
  const auto list = [&](const char* name) -> Json& { return json[name] = Json::array(); };
  for (Json& all = list("parts"); const auto& part : code.parts)
    pack_record(all, part.address, to_hex(part.bytes));
  for (Json& all = list("contexts"); const auto& context : code.contexts) {
    pack_record(all, context.function, context.parent, context.file, context.line);
  }
  for (Json& all = list("spans"); const auto& span : code.spans) {
    pack_record(all, span.address, span.context, span.file, span.line, span.column);
  }
  for (Json& all = list("targets"); const auto& [address, function] : code.targets)
    pack_record(all, address, function);
  for (Json& all = list("samples"); const auto& [address, tally] : body.samples) {
    pack_record(all, address, tally.samples, tally.weight);
  }
  for (Json& all = list("calls"); const auto& [call, tally] : body.calls) {
    pack_record(all, call.first, call.second, tally.samples, tally.weight);
  }
  for (Json& all = list("simulated"); const auto& [address, cost] : body.simulated)
    pack_record(all, address, cost.executions, cost.l1_misses, cost.ll_misses, cost.mispredictions,
                cost.jumps);
  return json;
}

std::string bytes_of_hex(std::string_view hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2) {
    bytes += static_cast<char>(parse_number<unsigned>(hex.substr(at, 2), 16).value_or(0));
  }
  return bytes;
}

analysis::KeptBody unpack_body(const Json& json) {
  analysis::KeptBody body;
  CodeBody& code = body.code;
  json.at("module").get_to(code.module);
  const auto name = std::find(kArchitectureNames.begin(), kArchitectureNames.end(),
                              json.at("architecture").get<std::string>());
  if (name != kArchitectureNames.end())
    code.architecture = static_cast<recording::Architecture>(name - kArchitectureNames.begin());
  for (const Json& record : json.at("parts")) {
    CodeBody::Part& part = code.parts.emplace_back();
    unpack_record(record, part.address, part.bytes);
    part.bytes = bytes_of_hex(part.bytes);
  }
  for (const Json& record : json.at("contexts")) {
    CodeBody::Context& context = code.contexts.emplace_back();
    unpack_record(record, context.function, context.parent, context.file, context.line);
  }
  for (const Json& record : json.at("spans")) {
    CodeBody::Span& span = code.spans.emplace_back();
    unpack_record(record, span.address, span.context, span.file, span.line, span.column);
  }
  std::uint64_t address = 0;
  std::uint32_t function = 0;
  analysis::SampleTally tally;
  for (const Json& record : json.at("targets")) {
    unpack_record(record, address, function);
    code.targets[address] = function;
  }
  for (const Json& record : json.at("samples")) {
    unpack_record(record, address, tally.samples, tally.weight);
    body.samples[address] = tally;
  }
  for (const Json& record : json.at("calls")) {
    unpack_record(record, address, function, tally.samples, tally.weight);
    body.calls[{address, function}] = tally;
  }
  for (const Json& record : json.value("simulated", Json::array())) {
    recording::SimulatedCost cost;
    unpack_record(record, address, cost.executions, cost.l1_misses, cost.ll_misses, cost.mispredictions,
                  cost.jumps);
    body.simulated[address] = cost;
  }
  return body;
}

analysis::KeptCode unpack_code(const Json& json) {
  analysis::KeptCode code;
  json.at("event").get_to(code.event);
  json.at("event_is_time").get_to(code.event_is_time);
  json.at("total").get_to(code.total);
  json.at("complete").get_to(code.is_complete);
  code.is_simulated = json.value("simulated", false);
  for (const Json& record : json.at("functions")) {
    analysis::KeptFunction& function = code.functions.emplace_back();
    unpack_record(record, function.name, function.source, function.line, function.is_listed,
                  function.total_samples);
  }
  for (const Json& record : json.at("sources")) {
    analysis::KeptSource& source = code.sources.emplace_back();
    unpack_record(record, source.path, source.fingerprint, source.is_newer_than_binary);
    for (const Json& line : record.at(3)) line.at(1).get_to(source.lines[line.at(0).get<std::uint32_t>()]);
    for (const Json& remark : record.size() > 4 ? record[4] : Json::array())
      source.remarks.emplace(remark.at(0).get<std::uint32_t>(), remark.at(1).get<std::string>());
  }
  for (const Json& body : json.at("bodies")) code.bodies.push_back(unpack_body(body));
  return code;
}

bool has_valid_indices(const analysis::KeptCode& code) {
  const auto is_file = [&](std::int32_t file) {
    return file >= CodeBody::kNone && file < std::ssize(code.sources);
  };
  const auto is_function = [&](std::uint32_t function) { return function < code.functions.size(); };
  bool valid = true;
  for (const analysis::KeptFunction& function : code.functions) valid &= is_file(function.source);
  for (const analysis::KeptBody& body : code.bodies) {
    const auto& contexts = body.code.contexts;
    valid &= !contexts.empty() && symbols::can_disassemble(body.code.architecture);
    for (std::int32_t index = 0; index < std::ssize(contexts); ++index) {
      const CodeBody::Context& context = contexts[index];
      valid &= is_function(context.function) && is_file(context.file) && context.parent < index;
    }
    for (const CodeBody::Span& span : body.code.spans) {
      valid &= is_file(span.file) && span.context >= 0 && span.context < std::ssize(contexts);
    }
    for (const auto& [address, function] : body.code.targets) valid &= is_function(function);
    for (const auto& [call, tally] : body.calls) valid &= is_function(call.second);
  }
  return valid;
}

}  // namespace

void write_code(const fs::path& file, const analysis::KeptCode& code) {
  Json functions = Json::array();
  for (const analysis::KeptFunction& function : code.functions) {
    pack_record(functions, function.name, function.source, function.line, function.is_listed,
                function.total_samples);
  }
  Json sources = Json::array();
  for (const analysis::KeptSource& source : code.sources) {
    Json lines = Json::array();
    for (const auto& [number, text] : source.lines) pack_record(lines, number, text);
    Json remarks = Json::array();
    for (const auto& [number, text] : source.remarks) pack_record(remarks, number, text);
    pack_record(sources, source.path, source.fingerprint, source.is_newer_than_binary, lines, remarks);
  }
  Json bodies = Json::array();
  for (const analysis::KeptBody& body : code.bodies) bodies.push_back(pack_body(body));

  Json json{{"format", kCodeFormat}, {"event", code.event},          {"event_is_time", code.event_is_time},
            {"total", code.total},   {"complete", code.is_complete}, {"simulated", code.is_simulated}};
  json["functions"] = std::move(functions);
  json["sources"] = std::move(sources);
  json["bodies"] = std::move(bodies);
  write_file(file, dump_json(json, -1) + '\n');
}

analysis::KeptCode read_code(const fs::path& file) {
  std::string fault = "it refers to entries that it lacks";
  try {
    analysis::KeptCode code = unpack_code(read_stored_json(file, kCodeFormat));
    if (has_valid_indices(code)) return code;
  } catch (const Json::exception& error) {
    fault = error.what();
  }
  fail("{} is damaged: {}. Profile the program again.", file.string(), fault);
}

}  // namespace cppbench::report
