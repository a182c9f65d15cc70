#include "report/timeline/kept_trace.h"

#include <algorithm>

#include "support/error.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

constexpr int kLabelsFormat = 1;

fs::path labels_path(const fs::path& folder) { return folder / "labels.json"; }

std::uintmax_t trace_bytes(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  for (const fs::path& file : recording::trace::trace_files_in(folder)) bytes += fs::file_size(file);
  return bytes;
}

void read_labels(const Json& stored, KeptTrace& kept) {
  stored.at("mode").get_to(kept.mode);
  stored.at("functions").get_to(kept.labels.functions);
  stored.at("function_of").get_to(kept.labels.function_of);
  for (const Json& function : stored.at("left_out")) {
    kept.left_out.push_back({function.at(0).get<std::string>(), function.at(1).get<std::uint64_t>()});
  }
}

}  // namespace

void store_labels(const KeptTrace& kept, const fs::path& folder) {
  Json left_out = Json::array();
  for (const auto& [name, calls] : kept.left_out) left_out.push_back(Json::array({name, calls}));
  const Json stored = {{"format", kLabelsFormat},
                       {"trace_bytes", trace_bytes(folder)},
                       {"mode", kept.mode},
                       {"functions", kept.labels.functions},
                       {"function_of", kept.labels.function_of},
                       {"left_out", std::move(left_out)}};
  write_file(labels_path(folder), dump_json(stored, -1) + '\n');
}

bool holds_kept_trace(const fs::path& folder) { return fs::exists(labels_path(folder)); }

KeptTrace open_kept_trace(const fs::path& folder) {
  const fs::path path = labels_path(folder);
  KeptTrace kept{recording::trace::open_trace(folder)};
  try {
    const Json stored = read_stored_json(path, kLabelsFormat);
    const std::uintmax_t bytes = trace_bytes(folder);
    if (const std::uintmax_t recorded = stored.value("trace_bytes", bytes); recorded != bytes) {
      fail(
          "the trace in {} was cut short or changed: it has {} bytes of the {} that were recorded; profile "
          "again",
          folder.string(), bytes, recorded);
    }
    read_labels(stored, kept);
  } catch (const Json::exception& error) {
    fail("{} is damaged ({}); profile again", path.string(), error.what());
  }
  const analysis::timeline::Labels& labels = kept.labels;
  // A trace that was cut short may have lost some definitions, but it cannot have gained any.
  const bool fits = labels.function_of.size() >= kept.trace.functions.size() &&
                    std::all_of(labels.function_of.begin(), labels.function_of.end(),
                                [&](std::uint32_t label) { return label < labels.functions.size(); });
  if (!fits) fail("{} does not belong to the trace beside it; profile again", path.string());
  return kept;
}

}  // namespace cppbench::report
