#include "store/collection.h"

#include <algorithm>
#include <map>
#include <set>

#include "project/manifest.h"
#include "report/bench/history.h"
#include "report/page/html.h"
#include "report/page/index.h"
#include "store/file_names.h"
#include "store/shards.h"
#include "store/update.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::store {
namespace {

bool is_report_folder(const fs::path& folder) {
  const auto has = [&](const char* name) { return fs::is_regular_file(folder / name); };
  return has(names::kTiming) || has(names::kSummary) + has(names::kCases) + has(names::kState) >= 2;
}

/// With the folders that only an error note stands for, which need not exist.
std::set<fs::path> report_folders_below(const fs::path& place) {
  std::set<fs::path> found;
  for (fs::recursive_directory_iterator entry(place, fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    throw_if_interrupted();
    const std::string& path = entry->path().native();
    if (path.ends_with(names::kErrorNoteEnding))
      found.insert(path.substr(0, path.rfind(names::kErrorNoteEnding)));
    if (!entry->is_directory()) continue;
    const bool is_hidden =
        entry->path().filename().string().starts_with('.');  // such as an unfinished update
    const bool is_report = !is_hidden && is_report_folder(entry->path());
    if (is_report) found.insert(entry->path());
    if (is_report || is_hidden) entry.disable_recursion_pending();
  }
  return found;
}

/// Gives each of several outcomes with one name the part of its folder's path that the others lack.
void tell_apart(std::span<report::Outcome> namesakes) {
  std::vector<std::vector<std::string>> paths;
  for (const report::Outcome& outcome : namesakes) paths.push_back(split(outcome.folder.native(), '/'));
  const auto drop_shared = [&] {
    const auto shares_end = [&](const std::vector<std::string>& path) {
      return path.size() > 1 && path.back() == paths.front().back();
    };
    while (std::all_of(paths.begin(), paths.end(), shares_end))
      for (auto& path : paths) path.pop_back();
    for (auto& path : paths) std::reverse(path.begin(), path.end());
  };
  drop_shared();
  drop_shared();
  for (std::size_t i = 0; i < namesakes.size(); ++i)
    namesakes[i].label += fmt::format(" ({})", join(paths[i], "/"));
}

Destination destination_as_stored(const fs::path& build, const fs::path& folder) {
  const bool declared = fs::exists(folder / names::kState) && read_state(folder / names::kState).declared;
  return benchmark_destination(build, folder.filename(), declared);
}

report::IndexEntry index_entry(const fs::path& build, const fs::path& path) {
  report::IndexEntry entry{.outcome = {.name = path.filename()},
                           .link = report::escape_url_segment(path.filename().string()) + '/' + names::kPage};
  try {
    const ReportFolder folder(path);
    entry.outcome = folder.outcome();
    entry.outcome.name = path.filename();
    entry.outcome.standing.profile = folder.profile_validity();
    if (!entry.outcome.suite) entry.trend = report::comparable_medians(folder.history());
    if (folder.has_profile()) entry.hottest = report::hottest_function(folder.profile());
    const report::Standing& standing = entry.outcome.standing;
    if (standing.timing.outdated || standing.profile.outdated || standing.timing.failure)
      Update(destination_as_stored(build, path)).commit();
  } catch (const std::exception& error) {
    entry.problem = error.what();
  }
  return entry;
}

}  // namespace

std::vector<report::Outcome> read_outcomes(const std::vector<fs::path>& places) {
  std::map<fs::path, report::Outcome> by_folder;
  for (const fs::path& place : places) {
    if (!fs::is_directory(place))
      fail("{} is not a folder. Name a report folder, or one above it.", place.string());
    const fs::path top = fs::canonical(place);
    const bool is_named = is_report_folder(top);
    bool has_any = false;
    for (const fs::path& path : is_named ? std::set{top} : report_folders_below(top)) {
      const ReportFolder folder(path);
      if (!is_named && folder.is_removed()) continue;
      report::Outcome outcome = folder.outcome();
      if (!outcome.has_timing() && !outcome.standing.timing.failure && !outcome.standing.profile.failure)
        continue;
      by_folder.emplace(path, std::move(outcome));
      has_any = true;
    }
    if (!has_any)
      fail("there is no {} in or below {}. Run the benchmark first.", names::kTiming, place.string());
  }
  std::vector<report::Outcome> outcomes;
  outcomes.reserve(by_folder.size());
  for (auto& [folder, outcome] : by_folder) outcomes.push_back(std::move(outcome));
  outcomes = with_shards_joined(std::move(outcomes));
  std::stable_sort(outcomes.begin(), outcomes.end(), [](auto& a, auto& b) { return a.name < b.name; });
  for (auto first = outcomes.begin(); first != outcomes.end();) {
    const auto end =
        std::find_if(first, outcomes.end(), [&](auto& other) { return other.name != first->name; });
    if (end - first > 1) tell_apart({first, end});
    first = end;
  }
  return outcomes;
}

void retire_removed_benchmarks(const fs::path& build) {
  if (!fs::exists(project::Manifest::project_file(build))) return;
  const project::Manifest manifest = project::Manifest::of_project(build);
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(reports_of(build), absent)) {
    if (manifest.has("benchmark", entry.path().filename().native()) ||
        !fs::exists(entry.path() / names::kState))
      continue;
    try {
      if (const State state = read_state(entry.path() / names::kState); !state.declared || state.removed)
        continue;
      Update update(destination_as_stored(build, entry.path()));
      update.mark_removed();
      update.commit();
    } catch (const Error&) {
      // Another benchmark's damaged report is no reason to stop this one. The index names it.
    }
  }
}

fs::path write_index(const fs::path& build) {
  const fs::path reports = reports_of(build);
  if (!fs::exists(reports) && !fs::exists(build / "CMakeCache.txt"))
    fail("{} is not a build tree. Give -B the folder that holds CMakeCache.txt.", build.string());
  fs::create_directories(reports);
  retire_removed_benchmarks(build);
  std::set<fs::path> folders = report_folders_below(reports);
  for (const fs::directory_entry& entry : fs::directory_iterator(reports))
    if (fs::exists(entry.path() / names::kPage)) folders.insert(entry.path());

  std::vector<report::IndexEntry> entries;
  for (const fs::path& folder : folders) {
    if (folder.parent_path() != reports) continue;
    report::IndexEntry entry = index_entry(build, folder);
    if (!entry.problem.empty() || !ReportFolder(folder).is_removed()) entries.push_back(std::move(entry));
  }
  write_file(reports / names::kIndex, report::index_page(std::move(entries)));
  return reports / names::kIndex;
}

}  // namespace cppbench::store
