#include "report/report_folder.h"

#include "report/page.h"
#include "report/summary.h"
#include "support/error.h"

namespace cppbench::report {

void require_room_for_report(const fs::path& folder) {
  const auto has = [&](const char* name) { return fs::exists(folder / name); };
  // A command that was killed while it moved its files in has left the staging folder.
  const bool is_report =
      (has("report.html") && (has("profile.json") || has("bench.json"))) || has(".staging");
  const auto require = [&](const char* name, bool is_ours) {
    if (has(name) && !is_ours)
      fail("{} is no part of a CppBench report, and would be replaced. Give -o a new folder.",
           (folder / name).string());
  };
  require("baseline", is_report && has("diff.json"));
  require("timeline", is_report && has("timeline/labels.json"));
  for (const char* name : {"bench.json", "diff.json", "code.json", "profile.json", "summary.md",
                           "report.html", "trace.pftrace", "trace.prv", "trace.pcf", "trace.row"})
    require(name, is_report);
}

void commit_with_reports(FolderUpdate& update) {
  stage_summary(update);
  stage_page(update);
  update.commit();
}

}  // namespace cppbench::report
