#include "store/places.h"

#include <algorithm>
#include <cctype>

#include "project/paths.h"
#include "report/timeline/kept_trace.h"
#include "store/file_names.h"
#include "support/error.h"

namespace cppbench::store {
namespace {

constexpr std::size_t kLongestCaseStem = 60;

fs::path workspace_of(const fs::path& build) { return project::tidy(fs::absolute(build)) / "cppbench"; }

}  // namespace

fs::path reports_of(const fs::path& build) { return workspace_of(build) / names::kReports; }

Destination benchmark_destination(const fs::path& build, const std::string& name, bool declared) {
  return {reports_of(build) / name, name, workspace_of(build), declared};
}

Destination case_destination(const Destination& benchmark, const std::string& case_name) {
  std::string stem = case_name.substr(0, kLongestCaseStem);
  std::replace_if(
      stem.begin(), stem.end(),
      [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '='; }, '_');
  // The hash keeps apart the names that the stem makes alike, also where a file system ignores case.
  return {
      .folder = benchmark.folder / names::kCaseFolders / (stem + '-' + fingerprint(case_name).substr(0, 10)),
      .name = case_name,
      .workspace = benchmark.workspace,
      .is_case = true};
}

Destination chosen_destination(const fs::path& folder) {
  const auto has = [&](const char* name) { return fs::exists(fs::symlink_status(folder / name)); };
  // A command that was killed while it moved its files in has left the staging folder.
  const bool is_report =
      (has(names::kPage) && (has(names::kProfile) || has(names::kTiming) || has(names::kState))) ||
      has(names::kStaging);
  const auto require = [&](const char* name, bool is_ours) {
    if (has(name) && !is_ours)
      fail("{} is no part of a CppBench report, and would be replaced. Give -o a new folder.",
           (folder / name).string());
  };
  require(names::kBaseline, is_report && has(names::kDiff));
  require(names::kTrace, is_report && report::holds_kept_trace(folder / names::kTrace));
  for (const char* name : names::kOfTiming) require(name, is_report);
  for (const char* name : names::kOfProfile) require(name, is_report);
  for (const char* name : {names::kState, names::kSummary, names::kPage}) require(name, is_report);
  return {.folder = folder};
}

fs::path error_note_of(const fs::path& folder) {
  return project::tidy(fs::absolute(folder)) += names::kErrorNoteEnding;
}

}  // namespace cppbench::store
