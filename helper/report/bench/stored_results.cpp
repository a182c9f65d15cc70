#include "report/bench/stored_results.h"

#include <algorithm>
#include <set>

#include "report/bench/bench_json.h"
#include "support/error.h"
#include "support/interrupt.h"

namespace cppbench::report {
namespace {

std::vector<fs::path> folders_with_results(const fs::path& place) {
  if (!fs::is_directory(place))
    fail("{} is not a folder. Name a report folder, or one above it.", place.string());
  if (fs::is_regular_file(place / "bench.json")) return {place};
  std::vector<fs::path> folders;
  for (fs::recursive_directory_iterator entry(place, fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    throw_if_interrupted();
    if (!entry->is_directory()) continue;
    const bool hidden = entry->path().filename().string().starts_with('.');  // such as an unfinished update
    const bool has_result = !hidden && fs::is_regular_file(entry->path() / "bench.json");
    if (has_result) folders.push_back(entry->path());
    if (has_result || hidden) entry.disable_recursion_pending();
  }
  if (folders.empty())
    fail("there is no bench.json in or below {}. Run the benchmark first.", place.string());
  return folders;
}

}  // namespace

std::vector<StoredResult> read_stored_results(const std::vector<fs::path>& places) {
  std::set<fs::path> folders;
  for (const fs::path& place : places) {
    for (const fs::path& folder : folders_with_results(place)) folders.insert(fs::canonical(folder));
  }
  std::vector<StoredResult> results;
  results.reserve(folders.size());
  for (const fs::path& folder : folders) results.push_back({folder, read_bench_json(folder / "bench.json")});
  std::stable_sort(results.begin(), results.end(),
                   [](const auto& a, const auto& b) { return a.result.name < b.result.name; });
  return results;
}

}  // namespace cppbench::report
