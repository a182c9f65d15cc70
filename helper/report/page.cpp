#include "report/page.h"

#include <functional>

#include "analysis/profile_diff.h"
#include "report/annotate/code_json.h"
#include "report/bench/bench_json.h"
#include "report/bench/diff_report.h"
#include "report/bench/history.h"
#include "report/page/annotations.h"
#include "report/page/bundle.h"
#include "report/page/data_block.h"
#include "report/page/html.h"
#include "report/page/packed_profile.h"
#include "report/profile_json.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/json.h"
#include "support/warnings/results.h"

namespace cppbench::report {
namespace {

constexpr std::string_view kTimingBlock = "timing-data";
constexpr std::string_view kProfilingBlock = "profiling-data";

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
      json_["problems"].push_back(warnings::kUnreadable(file->filename().string(), error.what()).text);
    }
  }

 private:
  Json json_;
};

std::string timing_block(const PageSources& sources) {
  const Outcome& outcome = sources.outcome;
  PageData data{"name", "version", "bench", "history", "timing_outdated", "profile_outdated"};
  data["name"] = outcome.name;
  data["version"] = CPPBENCH_VERSION;
  if (outcome.whole) data["bench"] = bench_to_json(*outcome.whole);
  data["timing_outdated"] = outcome.standing.timing.outdated.has_value();
  data["profile_outdated"] = outcome.standing.profile.outdated.has_value();
  data["problems"] = texts_of(sources.notices);
  data.add("history", sources.history, read_history);
  return data_block(kTimingBlock, data.json());
}

PageData profiles_for_page(const std::optional<fs::path>& candidate_file,
                           const std::optional<fs::path>& baseline_file) {
  const auto pack = [](const fs::path& file, analysis::Profile& profile) {
    Json stored;
    profile = read_profile_json(file, &stored);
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

/// A timing leaves the profile as it was, and reading a large one takes seconds. So the block of the last
/// page is kept for as long as the files behind it, and the helper, are the same.
std::string profiling_block(const ProfileFiles& files, const fs::path& earlier_page) {
  const auto& [profile, baseline, diff, code] = files;
  std::string versions;
  for (const auto& file : {profile, baseline, diff, code, std::optional(installation::helper())}) {
    if (file)
      versions +=
          fmt::format("{} {}", fs::file_size(*file), fs::last_write_time(*file).time_since_epoch().count());
    versions += ';';
  }
  const std::string stamp = fingerprint(versions);
  if (auto kept = find_data_block(earlier_page, kProfilingBlock, stamp)) return std::move(*kept);

  PageData data = profiles_for_page(profile, baseline);
  data.add("diff", diff,
           [](const fs::path& file) { return Json::parse(diff_json_text(read_diff_json(file))); });
  data.add("annotations", code, [](const fs::path& file) { return annotations_for_page(read_code(file)); });
  return data_block(kProfilingBlock, data.json(), stamp);
}

std::string page_text(const std::string& name, std::string timing, std::string profiling) {
  // A benchmark may have thousands of cases, each with its page.
  static const fs::path templates = installation::resource("templates/report");
  static const std::string frame = read_file(templates / "report.html");
  static const std::string styles = bundle_styles(templates / "report.css");
  static const std::string script = bundle_script(templates / "main.js");
  return fill_template(frame, {{"title", escape_html(name)},
                               {"styles", styles},
                               {"timing", std::move(timing)},
                               {"profiling", std::move(profiling)},
                               {"script", script}});
}

}  // namespace

std::string report_page(const PageSources& sources) {
  return page_text(sources.outcome.name, timing_block(sources),
                   profiling_block(sources.profiles, sources.earlier_page));
}

std::string diff_page(const std::string& name, const ProfileFiles& files, std::string_view diff) {
  PageData data = profiles_for_page(files.profile, files.baseline);
  data["diff"] = Json::parse(diff);
  return page_text(name, timing_block({Outcome{.name = name}}), data_block(kProfilingBlock, data.json()));
}

}  // namespace cppbench::report
