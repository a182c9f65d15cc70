#include "report/bench/history.h"

#include "support/error.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

constexpr int kHistoryFormat = 1;

}  // namespace

Json read_history(const fs::path& file) {
  Json history = read_stored_json(file, kHistoryFormat);
  if (!history["entries"].is_array()) fail("{} is damaged: it has no list of entries.", file.string());
  for (const Json& entry : history["entries"]) {
    for (const char* key : {"time", "invocation_id", "compiler", "configuration", "cpu", "runner", "runs",
                            "median_ns", "ci_low_ns", "ci_high_ns", "max_rss_bytes"})
      if (!entry.contains(key)) fail("{} is damaged: an entry has no {}.", file.string(), key);
  }
  return std::move(history["entries"]);
}

std::string history_text(const std::string& name, const Json& entries) {
  // One line for each entry, so that the file can be read, and merged, by lines.
  std::string text =
      fmt::format(R"({{"format": {}, "name": {}, "entries": [)", kHistoryFormat, dump_json(name));
  for (const Json& entry : entries)
    text += (&entry == &entries.front() ? "\n" : ",\n") + dump_json(entry, -1);
  return text + "\n]}\n";
}

std::vector<double> comparable_medians(const Json& entries) {
  constexpr std::size_t kMost = 30;
  std::vector<double> medians;
  for (const Json& entry : entries) {
    const auto same = [&](const char* key) { return entry.at(key) == entries.back().at(key); };
    if (same("cpu") && same("runner") && same("compiler") && same("configuration") && same("invocation_id"))
      medians.push_back(entry.at("median_ns"));
  }
  if (medians.size() > kMost) medians.erase(medians.begin(), medians.end() - kMost);
  return medians;
}

}  // namespace cppbench::report
