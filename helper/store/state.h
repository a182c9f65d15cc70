#pragma once

#include <optional>
#include <string>

#include "report/outcome.h"
#include "store/subject.h"

namespace cppbench::store {

/// What a report folder knows beside its results. docs/schemas/state.schema.json describes it.
struct State {
  std::string name;
  /// Of the build tree that measures into the folder. While the folder lies inside it, its results can be
  /// held against the files as they are now.
  std::string workspace;
  bool declared = false;  // by cppbench_add, under this name
  bool removed = false;   // from the project since

  /// What the last command measured. A result of any other subject is out of date.
  std::optional<Subject> newest;
  /// What the list of cases was measured on, and which cases it was to hold.
  std::optional<Subject> of_cases;
  std::string selection;

  std::optional<report::Failure> timing_failure;
  std::optional<report::Failure> profile_failure;
};

std::string state_text(const State& state);

/// Fails with the file's name and what is wrong in it.
State read_state(const fs::path& file);

}  // namespace cppbench::store
