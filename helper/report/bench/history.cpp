#include "report/bench/history.h"

#include "report/bench/bench_json.h"
#include "support/error.h"
#include "support/json.h"
#include "support/warnings/timing.h"

namespace cppbench::report {
namespace {

constexpr int kHistoryFormat = 1;

Json history_entries_in(const fs::path& file) {
  Json history = read_stored_json(file, kHistoryFormat);
  if (!history["entries"].is_array()) fail("{} is damaged: it has no list of entries.", file.string());
  for (const Json& entry : history["entries"]) {
    for (const char* key : {"time", "invocation_id", "compiler", "configuration", "cpu", "runner", "runs",
                            "median_ns", "ci_low_ns", "ci_high_ns", "max_rss_bytes"})
      if (!entry.contains(key)) fail("{} is damaged: an entry has no {}.", file.string(), key);
  }
  return std::move(history["entries"]);
}

}  // namespace

std::optional<Warning> stage_history(const analysis::BenchResult& result, const FolderUpdate& update) {
  Json entries = Json::array();
  std::optional<Warning> warning;
  if (const auto earlier = update.find("history.json")) {
    try {
      entries = history_entries_in(*earlier);
    } catch (const Error& error) {
      const std::string bytes = read_file(*earlier);
      const std::string kept = fmt::format("history-{}.json", fingerprint(bytes));
      write_file(update.staging() / kept, bytes);
      warning = warnings::kHistoryBegun(kept, error.what());
    }
  }
  entries.push_back(history_entry_of(result));

  // One line for each entry, so that the file can be read, and merged, by lines.
  std::string text =
      fmt::format(R"({{"format": {}, "name": {}, "entries": [)", kHistoryFormat, dump_json(result.name));
  for (const Json& entry : entries)
    text += (&entry == &entries.front() ? "\n" : ",\n") + dump_json(entry, -1);
  write_file(update.staging() / "history.json", text + "\n]}\n");
  return warning;
}

}  // namespace cppbench::report
