#include "report/bench/stored_results.h"

#include <algorithm>
#include <set>

#include "report/bench/bench_json.h"
#include "support/error.h"
#include "support/interrupt.h"

namespace cppbench::report {
namespace {

constexpr std::string_view kErrorNoteEnding = ".error.md";

/// Report folders that hold a result, and error notes.
std::vector<fs::path> outcomes_in(const fs::path& place) {
  if (!fs::is_directory(place))
    fail("{} is not a folder. Name a report folder, or one above it.", place.string());
  if (fs::is_regular_file(place / "bench.json")) return {place};
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator entry(place, fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    throw_if_interrupted();
    if (entry->path().native().ends_with(kErrorNoteEnding)) found.push_back(entry->path());
    if (!entry->is_directory()) continue;
    const bool hidden = entry->path().filename().string().starts_with('.');  // such as an unfinished update
    const bool has_result = !hidden && fs::is_regular_file(entry->path() / "bench.json");
    if (has_result) found.push_back(entry->path());
    if (has_result || hidden) entry.disable_recursion_pending();
  }
  if (found.empty()) fail("there is no bench.json in or below {}. Run the benchmark first.", place.string());
  return found;
}

}  // namespace

fs::path error_note_of(const fs::path& report_folder) { return fs::path(report_folder) += kErrorNoteEnding; }

StoredOutcomes read_stored_outcomes(const std::vector<fs::path>& places) {
  StoredOutcomes outcomes;
  std::set<fs::path> folders;
  for (const fs::path& place : places) {
    for (const fs::path& found : outcomes_in(place))
      (fs::is_directory(found) ? folders : outcomes.error_notes).insert(fs::canonical(found));
  }
  for (const fs::path& folder : folders) {
    outcomes.results.push_back({folder, read_bench_json(folder / "bench.json")});
    if (fs::exists(error_note_of(folder))) outcomes.error_notes.insert(error_note_of(folder));
  }
  std::stable_sort(outcomes.results.begin(), outcomes.results.end(),
                   [](const auto& a, const auto& b) { return a.result.name < b.result.name; });
  return outcomes;
}

std::vector<StoredResult> read_stored_results(const std::vector<fs::path>& places) {
  StoredOutcomes outcomes = read_stored_outcomes(places);
  if (outcomes.results.empty())
    fail("no benchmark has a result; see {}", outcomes.error_notes.begin()->string());
  return std::move(outcomes.results);
}

}  // namespace cppbench::report
