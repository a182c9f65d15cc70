#include "report/page.h"

#include <functional>

#include "analysis/profile_diff.h"
#include "report/annotation_store.h"
#include "report/page/bundle.h"
#include "report/page/data_block.h"
#include "report/page/html.h"
#include "report/page/packed_profile.h"
#include "report/profile_json.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

constexpr std::string_view kTimingBlock = "timing-data";
constexpr std::string_view kProfilingBlock = "profiling-data";
/// Of bench.json, history.json and diff.json, as the page's script knows them.
constexpr int kNewestFormatOnPage = 1;

/// The members of a data block. A file that cannot be read costs the page only its own part, and is named.
class PageData {
 public:
  /// The members exist from the start, since an ordered object copies them all when it grows.
  PageData(std::initializer_list<const char*> keys) {
    for (const char* key : keys) json_[key] = nullptr;
    json_["problems"] = Json::array();
  }

  Json& operator[](const char* key) { return json_[key]; }
  const Json& json() const { return json_; }

  void add(const char* key, const std::optional<fs::path>& file,
           const std::function<Json(const fs::path&)>& read) {
    try {
      if (file) json_[key] = read(*file);
    } catch (const std::exception& error) {
      json_["problems"].push_back(
          fmt::format("{} is left out of this page: {}", file->filename().string(), error.what()));
    }
  }

 private:
  Json json_;
};

Json read_for_page(const fs::path& file) { return read_stored_json(file, kNewestFormatOnPage); }

std::string timing_block(const std::string& name, const std::optional<fs::path>& bench,
                         const std::optional<fs::path>& history) {
  PageData data{"name", "version", "bench", "history"};
  data["name"] = name;
  data["version"] = CPPBENCH_VERSION;
  data.add("bench", bench, read_for_page);
  data.add("history", history,
           [](const fs::path& file) { return std::move(read_for_page(file).at("entries")); });
  return data_block(kTimingBlock, data.json());
}

PageData profiles_for_page(const std::optional<fs::path>& candidate_file,
                           const std::optional<fs::path>& baseline_file) {
  const auto pack = [](const fs::path& file, analysis::Profile& profile) {
    Json stored = read_stored_json(file, kProfileFormat);
    profile = profile_from_json(stored);
    return pack_profile(profile, std::move(stored));
  };
  analysis::Profile candidate;
  analysis::Profile baseline;
  PageData data{"profile", "baseline", "counterparts", "diff", "annotations"};
  data.add("profile", candidate_file, [&](const fs::path& file) { return pack(file, candidate); });
  data.add("baseline", baseline_file, [&](const fs::path& file) { return pack(file, baseline); });
  if (baseline_file) data["counterparts"] = analysis::counterparts_in(candidate, baseline);
  return data;
}

std::optional<fs::path> baseline_profile_in(const FolderUpdate& update) {
  const auto folder = update.find("baseline");
  return folder && fs::exists(*folder / "profile.json") ? std::optional(*folder / "profile.json")
                                                        : std::nullopt;
}

/// A timing leaves the profile as it was, and reading a large one takes seconds. So the block of the last
/// page is kept for as long as the files behind it, and the helper, are the same.
std::string profiling_block(const FolderUpdate& update) {
  const auto profile = update.find("profile.json");
  const auto baseline = baseline_profile_in(update);
  const auto diff = update.find("diff.json");
  const auto code = update.find("code.json");

  std::string versions;
  for (const auto& file : {profile, baseline, diff, code, std::optional(installation::helper())}) {
    if (file)
      versions +=
          fmt::format("{} {}", fs::file_size(*file), fs::last_write_time(*file).time_since_epoch().count());
    versions += ';';
  }
  const std::string stamp = fingerprint(versions);
  if (auto kept = find_data_block(update.folder() / "report.html", kProfilingBlock, stamp))
    return std::move(*kept);

  PageData data = profiles_for_page(profile, baseline);
  data.add("diff", diff, read_for_page);
  data.add("annotations", code, [&](const fs::path&) { return annotations_for_page(update); });
  return data_block(kProfilingBlock, data.json(), stamp);
}

std::string page_text(const std::string& name, std::string timing, std::string profiling) {
  const fs::path templates = installation::resource("templates/report");
  return fill_template(read_file(templates / "report.html"),
                       {{"title", escape_html(name)},
                        {"styles", bundle_styles(templates / "report.css")},
                        {"timing", std::move(timing)},
                        {"profiling", std::move(profiling)},
                        {"script", bundle_script(templates / "main.js")}});
}

std::string name_of_folder(const fs::path& folder) { return fs::canonical(folder).filename().string(); }

}  // namespace

void stage_page(const FolderUpdate& update) {
  const std::string name = name_of_folder(update.folder());
  write_file(update.staging() / "report.html",
             page_text(name, timing_block(name, update.find("bench.json"), update.find("history.json")),
                       profiling_block(update)));
}

void write_diff_page(const fs::path& before, const fs::path& after, std::string_view diff,
                     const fs::path& page) {
  PageData data = profiles_for_page(after / "profile.json", before / "profile.json");
  data["diff"] = Json::parse(diff);
  const std::string name = name_of_folder(after);
  write_file(page, page_text(name, timing_block(name, std::nullopt, std::nullopt),
                             data_block(kProfilingBlock, data.json())));
}

}  // namespace cppbench::report
