#include "store/drawing.h"

#include <functional>

#include "report/bench/diff_report.h"
#include "report/bench/grid.h"
#include "report/cases/cases_page.h"
#include "report/page.h"
#include "report/summary.h"
#include "store/file_names.h"
#include "support/error.h"
#include "support/warnings/results.h"

namespace cppbench::store {

std::string profile_title(const std::string& benchmark) { return "The profile of " + benchmark; }

void draw_summary_and_page(const ReportFolder& folder, const StagedFolder& staged) {
  // A damaged file of an earlier run must not cost the result of this one.
  Warnings notices;
  std::string summary;
  const auto attempt = [&](const char* name, const std::function<void()>& draw_part) {
    try {
      draw_part();
    } catch (const Error& error) {
      notices.push_back(warnings::kUnreadable(name, error.what()));
      summary += report::markdown_bullets({notices.back()});
    }
  };
  report::Outcome outcome{.name = folder.name()};
  attempt(names::kTiming, [&] {
    outcome = folder.outcome();
    summary += report::timing_markdown(outcome);
    add_warnings(notices, report::notices_about(outcome.standing.timing, "timing", outcome.time()));
  });
  attempt(names::kDiff, [&] {
    if (const auto diff = folder.explanation()) summary += report::diff_for_markdown(*diff);
  });
  if (const auto& failure = folder.profile_failure())
    summary += report::failure_markdown(profile_title(folder.name()), *failure);
  attempt(names::kProfile, [&] {
    outcome.standing.profile = folder.profile_validity();
    add_warnings(notices, report::notices_about(outcome.standing.profile, "profile",
                                                folder.has_profile() ? folder.profile().time : ""));
    if (folder.has_profile())
      summary += report::profile_markdown(folder.profile(), outcome.standing.profile, outcome.has_timing());
  });
  write_file(staged.staging() / names::kSummary, summary);

  report::ProfileFiles profiles{.profile = staged.find(names::kProfile),
                                .diff = staged.find(names::kDiff),
                                .code = staged.find(names::kCode)};
  // The baseline's profile can be held only against one of the program that it was compared with.
  const bool belong_together =
      outcome.standing.timing.outdated.has_value() == outcome.standing.profile.outdated.has_value();
  if (const auto baseline = staged.find(names::kBaseline); baseline && belong_together)
    profiles.baseline = *baseline / names::kProfile;
  write_file(staged.staging() / names::kPage,
             outcome.suite ? report::cases_page(outcome, notices, names::kPage)
                           : report::report_page(
                                 {outcome, staged.find(names::kHistory), profiles, notices, folder.page()}));
}

}  // namespace cppbench::store
