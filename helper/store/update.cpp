#include "store/update.h"

#include <algorithm>

#include "report/bench/bench_json.h"
#include "report/bench/diff_report.h"
#include "report/bench/history.h"
#include "report/cases/case_tables.h"
#include "report/cases/cases_json.h"
#include "report/summary.h"
#include "store/drawing.h"
#include "store/file_names.h"
#include "support/console.h"
#include "support/error.h"
#include "support/json.h"
#include "support/timestamps.h"
#include "support/warnings/results.h"
#include "support/warnings/timing.h"

namespace cppbench::store {
namespace {

bool is_same_machine(const device::Machine& a, const device::Machine& b) {
  const auto same_core = [](const auto& x, const auto& y) { return x.number == y.number; };
  return a.runner == b.runner && a.name == b.name && a.cpu == b.cpu &&
         std::equal(a.cores.begin(), a.cores.end(), b.cores.begin(), b.cores.end(), same_core);
}

/// Whether `stored` has something that `fresh` set out to find and did not.
bool would_lose(const analysis::Profile& stored, const analysis::Profile& fresh, bool stored_is_current) {
  using Status = analysis::PassOutcome::Status;
  const auto status = [](const analysis::Profile& profile, const std::string& pass) {
    return profile.passes.contains(pass) ? profile.passes.at(pass).status : Status::off;
  };
  const Status sampling = status(fresh, format::pass_name(format::Pass::samples));
  const bool loses_samples =
      sampling != Status::off && fresh.quality.samples == 0 && stored.quality.samples > 0;
  const bool has_crashed = !fresh.median_ns;
  if (fresh.has_failed() || (has_crashed && stored.median_ns)) return true;
  // Of a program that has changed, even part of a profile is worth more than the old one, which is out of
  // date.
  if (!stored_is_current) return false;
  if (loses_samples || (fresh.quality.partial && !stored.quality.partial)) return true;
  return std::any_of(fresh.passes.begin(), fresh.passes.end(), [&](const auto& pass) {
    return pass.second.status == Status::failed && status(stored, pass.first) == Status::done;
  });
}

}  // namespace

Update::Update(Destination destination) : destination_(std::move(destination)), staged_(destination_.folder) {
  try {
    if (const auto file = staged_.find(names::kState)) state_ = read_state(*file);
  } catch (const Error&) {
    // It only describes the results, and the next of them renews it.
  }
  if (const fs::path note = error_note_of(destination_.folder);
      !state_.timing_failure && !destination_.workspace.empty() && fs::exists(note))
    state_.timing_failure = {.message = report::message_of_failure_markdown(read_file(note))};
  state_.name = destination_.name;
  state_.workspace = destination_.workspace;
  state_.declared = destination_.declared;
}

ReportFolder Update::as_it_will_be() const {
  return {destination_.folder, [this](const std::string& name) { return staged_.find(name); }, state_,
          has_measured_};
}

void Update::note_measured(const Subject& subject) {
  state_.newest = subject;
  state_.removed = false;
  has_measured_ = true;
}

std::optional<report::Outcome> Update::current_timing(const Subject& subject, const std::string& selection,
                                                      const device::Machine& machine) const {
  ReportFolder folder = as_it_will_be();
  folder.state_.newest = subject;
  folder.is_fresh_ = true;
  try {
    report::Outcome outcome = folder.outcome();
    const auto results = outcome.results();
    const bool is_complete = !outcome.suite || outcome.suite->count(analysis::CaseStatus::failed) == 0;
    if (outcome.is_current() && is_complete && state_.selection == selection && !results.empty() &&
        is_same_machine(results.front()->machine, machine))
      return outcome;
  } catch (const Error&) {
    // A new measurement replaces a damaged one.
  }
  return std::nullopt;
}

bool Update::keeps_timing_against(CommandKind origin) const {
  if (origin == CommandKind::timing) return false;
  // A profile's timing must not erase a stored failure. A case is exempt, because being skipped or gone is
  // stored as a failure too.
  if (state_.timing_failure) return !destination_.is_case;
  try {
    return as_it_will_be().outcome().gate_failed();
  } catch (const Error&) {
    return false;
  }
}

void Update::add_to_history(analysis::BenchResult& result) {
  Json entries = Json::array();
  try {
    entries = as_it_will_be().history();
  } catch (const Error& error) {
    const std::string bytes = read_file(*staged_.find(names::kHistory));
    const std::string kept = fmt::format("history-{}.json", fingerprint(bytes));
    write_file(staged_.staging() / kept, bytes);
    result.warnings.push_back(warnings::kHistoryBegun(kept, error.what()));
  }
  entries.push_back(report::history_entry_of(result));
  write_file(staged_.staging() / names::kHistory, report::history_text(result.name, entries));
}

void Update::put_timing(analysis::BenchResult& result, const Subject& subject, const std::string& selection,
                        CommandKind origin) {
  result.invocation.id = subject.invocation_id;
  note_measured(subject);
  add_to_history(result);
  if (keeps_timing_against(origin)) return;
  for (const char* name : names::kOfTiming) staged_.outdate(name);
  write_file(staged_.staging() / names::kTiming, dump_json(report::bench_to_json(result)) + '\n');
  state_.timing_failure.reset();
  state_.of_cases.reset();
  state_.selection = selection;
}

void Update::put_cases(analysis::Suite& suite, const Subjects& subjects, const std::string& selection,
                       CommandKind origin) {
  note_measured(merged(subjects));
  const bool keeps_list = keeps_timing_against(origin);
  for (analysis::CaseResult& one : suite.cases) {
    Update update(case_destination(destination_, one.name));
    one.folder = update.destination_.folder.lexically_relative(destination_.folder);
    // The list that stays must keep the results that it was judged by.
    if (keeps_list) continue;
    if (one.result) {
      update.put_timing(*one.result, subjects.at(one.combination), "", origin);
    } else {
      update.put_failure(CommandKind::timing, report::absence_phrase(one));
    }
    update.commit();
  }
  if (keeps_list) return;
  // A profile of the whole process would show set-up and calibration beside the cases.
  for (const char* name : names::kOfProfile) staged_.outdate(name);
  for (const char* name : names::kOfTiming) staged_.outdate(name);
  write_file(staged_.staging() / names::kCases, dump_json(report::cases_to_json(suite)) + '\n');
  state_.timing_failure.reset();
  state_.of_cases = Subject{state_.newest->build_id, state_.newest->invocation_id};
  state_.selection = selection;
}

ProfileDraft Update::draft_profile(project::Side side) const {
  return ProfileDraft(staged_.staging() / (side == project::Side::candidate ? ".candidate" : ".baseline"));
}

std::optional<Warning> Update::offer_profile(const analysis::Profile& profile, const ProfileDraft& draft,
                                             const Subject& subject) {
  note_measured(subject);
  const bool is_deficient = profile.quality.partial || !profile.median_ns || profile.quality.samples == 0 ||
                            std::any_of(profile.passes.begin(), profile.passes.end(), [](const auto& pass) {
                              return pass.second.status == analysis::PassOutcome::Status::failed;
                            });
  try {
    // Reading a large profile takes seconds, so a whole one replaces it unread.
    if (const ReportFolder folder = as_it_will_be(); is_deficient && folder.has_profile()) {
      const analysis::Profile& stored = folder.profile();
      const bool is_current = subject.is_same_as({stored.build_id, stored.invocation_id});
      if (would_lose(stored, profile, is_current))
        return warnings::kEarlierProfileKept(report::dated(stored.time));
    }
  } catch (const Error&) {
    // Nothing is lost with a profile that cannot be read.
  }
  take(draft);
  return std::nullopt;
}

void Update::take(const ProfileDraft& draft) {
  for (const char* name : names::kOfProfile) {
    staged_.outdate(name);
    if (fs::exists(draft.folder_.path() / name))
      fs::rename(draft.folder_.path() / name, staged_.staging() / name);
  }
}

void Update::put_explanation(const analysis::ProfileDiff& diff, const ProfileDraft& baseline) {
  fs::rename(baseline.folder_.path(), staged_.staging() / names::kBaseline);
  write_file(staged_.staging() / names::kDiff, report::diff_json_text(diff));
}

void Update::put_failure(CommandKind command, const std::string& message) {
  (command == CommandKind::timing ? state_.timing_failure : state_.profile_failure) = {
      timestamp_now(), without_secrets(message)};
}

void Update::put_recording(const ProfileDraft& draft) {
  take(draft);
  for (const char* name : names::kOfTiming) staged_.outdate(name);
  state_ = {.name = state_.name, .workspace = state_.workspace, .declared = state_.declared};
  has_measured_ = true;
}

void Update::commit() {
  write_file(staged_.staging() / names::kState, state_text(state_));
  draw_summary_and_page(as_it_will_be(), staged_);
  staged_.commit();
  if (!state_.timing_failure && !destination_.workspace.empty())
    fs::remove(error_note_of(destination_.folder));
}

std::string store_failure(const Destination& destination, CommandKind command, const std::string& message) {
  std::string markdown = report::failure_markdown(
      command == CommandKind::timing ? destination.name : profile_title(destination.name),
      {timestamp_now(), without_secrets(message)});
  const auto store_in = [&](const Destination& place) {
    Update update(place);
    update.put_failure(command, message);
    update.commit();
  };
  bool is_noted = false;
  try {
    if (command == CommandKind::timing) {
      write_file(error_note_of(destination.folder), markdown);
      is_noted = true;
    }
    store_in(destination);
    // Each case has a page of its own, on which its time is now an old one.
    if (const fs::path list = destination.folder / names::kCases;
        command == CommandKind::timing && fs::exists(list))
      for (const analysis::CaseResult& one : report::read_cases_json(list).cases)
        store_in(case_destination(destination, one.name));
  } catch (const std::exception& second) {
    if (!is_noted) console::warning(warnings::kFailureNotStored(second.what()));
  }
  return markdown;
}

}  // namespace cppbench::store
