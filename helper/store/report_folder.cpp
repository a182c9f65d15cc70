#include "store/report_folder.h"

#include "project/manifest.h"
#include "project/paths.h"
#include "recording/trace/observations.h"
#include "report/annotate/code_json.h"
#include "report/bench/bench_json.h"
#include "report/bench/diff_report.h"
#include "report/bench/history.h"
#include "report/cases/cases_json.h"
#include "report/profile_json.h"
#include "report/summary.h"
#include "store/file_names.h"
#include "store/places.h"
#include "support/error.h"
#include "support/json.h"
#include "support/warnings/results.h"

namespace cppbench::store {
namespace {

Subject subject_of(const analysis::BenchResult& result) {
  return {result.candidate.build.id, result.invocation.id};
}

}  // namespace

ReportFolder::ReportFolder(fs::path folder) : folder_(std::move(folder)) {
  find_ = [folder = folder_](const std::string& name) {
    std::error_code unreadable;
    return fs::exists(folder / name, unreadable) ? std::optional(folder / name) : std::nullopt;
  };
  if (const auto file = find_(names::kState)) state_ = read_state(*file);
}

ReportFolder::ReportFolder(fs::path folder, Finder find, State state, bool is_fresh)
    : folder_(std::move(folder)), find_(std::move(find)), state_(std::move(state)), is_fresh_(is_fresh) {}

fs::path ReportFolder::page() const { return fs::absolute(folder_ / names::kPage).lexically_normal(); }

std::vector<fs::path> ReportFolder::attachments() const {
  std::vector<fs::path> files;
  for (const char* name : {names::kPage, names::kTiming, names::kCases, names::kSummary})
    if (const auto file = find_(name)) files.push_back(*file);
  return files;
}

std::string ReportFolder::summary() const { return read_file(folder_ / names::kSummary); }

bool ReportFolder::exists() const {
  return find_(names::kTiming) || find_(names::kCases) || has_profile() || timing_failure() ||
         state_.profile_failure;
}

bool ReportFolder::has_profile() const { return find_(names::kProfile).has_value(); }

bool ReportFolder::is_removed() const {
  if (!is_in_its_build_tree() || !state_.declared) return state_.removed;
  const fs::path build = fs::path(state_.workspace).parent_path();
  return fs::exists(project::Manifest::project_file(build)) &&
         !project::Manifest::of_project(build).has("benchmark", state_.name);
}

std::string ReportFolder::name() const {
  return state_.name.empty() ? project::tidy(fs::weakly_canonical(fs::absolute(folder_))).filename().string()
                             : state_.name;
}

bool ReportFolder::is_in_its_build_tree() const {
  return !state_.workspace.empty() &&
         project::is_inside(fs::weakly_canonical(fs::absolute(folder_)),
                            fs::weakly_canonical(fs::path(state_.workspace) / names::kReports));
}

std::optional<report::Failure> ReportFolder::timing_failure() const {
  if (state_.timing_failure || is_fresh_) return state_.timing_failure;
  // The note is all there is where the folder could not be written, as on a full disk.
  if (const fs::path note = error_note_of(folder_); fs::is_regular_file(note))
    return report::Failure{.message = report::message_of_failure_markdown(read_file(note))};
  // A build tool that cannot configure never starts us, so nothing has stored that failure.
  const fs::path build = fs::path(state_.workspace).parent_path();
  if (is_in_its_build_tree() && project::Manifest::is_unfinished(build))
    return report::Failure{.message = warnings::kConfigureBroken(build.string()).text};
  return std::nullopt;
}

std::optional<Warning> ReportFolder::why_outdated(const Subject& subject) const {
  if (!is_fresh_ && is_removed()) return warnings::kBenchmarkRemoved();
  std::optional<Subject> newest = state_.newest;
  // Without a state the timing is the newest, since a profile would have renewed it.
  if (!newest && !subject.build_id.empty() && find_(names::kTiming))
    newest = subject_of(report::read_bench_json(*find_(names::kTiming)));
  if (!newest || subject.build_id.empty()) return std::nullopt;
  if (subject.build_id != newest->build_id) return warnings::kProgramChanged();
  if (!subject.invocation_id.empty() && subject.invocation_id != newest->invocation_id)
    return warnings::kInvocationChanged();
  return !is_fresh_ && is_in_its_build_tree() ? change_since(*newest, state_.workspace) : std::nullopt;
}

analysis::Suite ReportFolder::read_suite(const fs::path& file) const {
  analysis::Suite suite = report::read_cases_json(file);
  for (analysis::CaseResult& one : suite.cases) {
    if (one.status == analysis::CaseStatus::measured)
      one.result = report::read_bench_json(folder_ / one.folder / names::kTiming);
  }
  return suite;
}

report::Outcome ReportFolder::outcome() const {
  report::Outcome outcome{.name = name(), .folder = folder_};
  report::Validity& validity = outcome.standing.timing;
  if (const auto cases = find_(names::kCases)) {
    outcome.name = outcome.suite.emplace(read_suite(*cases)).name;
    validity.outdated = why_outdated(state_.of_cases.value_or(Subject{}));
  } else if (const auto timing = find_(names::kTiming)) {
    outcome.name = outcome.whole.emplace(report::read_bench_json(*timing)).name;
    validity.outdated = why_outdated(subject_of(*outcome.whole));
  }
  validity.failure = timing_failure();
  if (validity.failure && outcome.has_timing()) validity.outdated = warnings::kLaterRunFailed();
  outcome.standing.profile.failure = state_.profile_failure;
  outcome.label = outcome.name;
  return outcome;
}

void ReportFolder::fail_for_lack_of_profile() const {
  if (const auto cases = find_(names::kCases)) {
    const analysis::Suite suite = report::read_cases_json(*cases);
    fail("{} has cases, and each has a profile of its own. Name a case's folder, such as {}",
         folder_.string(), (folder_ / (suite.cases.empty() ? "" : suite.cases.front().folder)).string());
  }
  if (state_.profile_failure)
    fail("{} holds no profile, because the last one failed: {}", folder_.string(),
         state_.profile_failure->message);
  fail(
      "{} holds no profile: it has no {}. Give a report folder, such as build/cppbench/reports/foo after "
      "building profile_foo.",
      folder_.string(), names::kProfile);
}

const analysis::Profile& ReportFolder::profile() const {
  if (!has_profile()) fail_for_lack_of_profile();
  if (!profile_) profile_ = report::read_profile_json(*find_(names::kProfile));
  return *profile_;
}

report::Validity ReportFolder::profile_validity() const {
  report::Validity validity{.failure = state_.profile_failure};
  if (!has_profile() || profile().build_id.empty()) return validity;
  validity.outdated = why_outdated({profile().build_id, profile().invocation_id});
  const std::optional<report::Failure> crash = timing_failure();
  if (!validity.outdated && crash && (crash->time.empty() || crash->time > profile().time))
    validity.outdated = warnings::kLaterRunFailed();
  return validity;
}

Warnings ReportFolder::profile_notices() const {
  return report::notices_about(profile_validity(), "profile", has_profile() ? profile().time : "");
}

analysis::KeptCode ReportFolder::code() const {
  if (const auto file = find_(names::kCode)) return report::read_code(*file);
  if (!has_profile()) fail_for_lack_of_profile();
  fail("the profile in {} has no samples. Profile again with the samples pass.", folder_.string());
}

report::KeptTrace ReportFolder::trace() const {
  const std::optional<fs::path> folder = find_(names::kTrace);
  if (folder && report::holds_kept_trace(*folder)) return report::open_kept_trace(*folder);
  if (find_(names::kCases)) fail_for_lack_of_profile();
  fail(
      "{} holds no timeline; build the profile_ target with the timeline pass on, and name its report folder",
      folder_.string());
}

void ReportFolder::copy_trace_to(const fs::path& folder) const {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / names::kTrace)) {
    const std::string name = entry.path().filename().string();
    if (recording::trace::is_trace_file(name) && name != recording::trace::kOutsideFile)
      fs::copy_file(entry.path(), folder / name);
  }
}

std::optional<analysis::ProfileDiff> ReportFolder::explanation() const {
  const auto file = find_(names::kDiff);
  return file ? std::optional(report::read_diff_json(*file)) : std::nullopt;
}

Json ReportFolder::history() const {
  const auto file = find_(names::kHistory);
  return file ? report::read_history(*file) : Json::array();
}

std::string ReportFolder::diff_page(const ReportFolder& before, const analysis::ProfileDiff& diff) const {
  return report::diff_page(name(),
                           {.profile = find_(names::kProfile), .baseline = before.find_(names::kProfile)},
                           report::diff_json_text(diff));
}

}  // namespace cppbench::store
