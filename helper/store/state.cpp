#include "store/state.h"

#include "report/bench/json_fields.h"

namespace cppbench {
namespace report::fields {

void list_fields(Fields& field, store::Watched& watched) {
  field("path", watched.path);
  field("is_program", watched.is_program);
  field("digest", watched.digest);
  field("written", watched.written);
}

void list_fields(Fields& field, store::Subject& subject) {
  field("build_id", subject.build_id);
  field("invocation_id", subject.invocation_id);
  field("watched", subject.watched);
}

void list_fields(Fields& field, Failure& failure) {
  field("time", failure.time);
  field("message", failure.message);
}

void list_fields(Fields& field, store::State& state) {
  field("name", state.name);
  field("workspace", state.workspace);
  field("declared", state.declared);
  field("removed", state.removed);
  field("timing_failure", state.timing_failure);
  field("profile_failure", state.profile_failure);
  field("selection", state.selection);
  field("of_cases", state.of_cases);
  field("newest", state.newest);
}

}  // namespace report::fields

namespace store {
namespace {
constexpr int kStateFormat = 1;
}

std::string state_text(const State& state) {
  Json json{{"format", kStateFormat}};
  json.update(report::fields::Fields::write(state));
  return dump_json(json) + '\n';
}

State read_state(const fs::path& file) {
  State state;
  report::fields::Fields::read(read_stored_json(file, kStateFormat), file.string() + "#", state);
  return state;
}

}  // namespace store
}  // namespace cppbench
