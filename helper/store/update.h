#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/places.h"
#include "store/profile_draft.h"
#include "store/report_folder.h"
#include "store/staged_folder.h"

namespace cppbench::store {

/// Only a newer run of the same command replaces a failure.
enum class CommandKind : std::uint8_t { timing, profile };

/// Changes one report folder. Nothing shows before commit(), which draws the summary and the page anew. The
/// folder is locked meanwhile.
class Update {
 public:
  explicit Update(Destination destination);

  const Destination& destination() const { return destination_; }

  /// What the folder's last command measured.
  const std::optional<Subject>& newest() const { return state_.newest; }

  /// The stored timing, if it was taken of this subject and these cases on this machine, and has not failed
  /// since.
  std::optional<report::Outcome> current_timing(const Subject& subject, const std::string& selection,
                                                const device::Machine& machine) const;

  /// Stores a timing, and adds it to the history. One that a profile took for its headline never replaces a
  /// failed gate or a failure. The result gets a warning if the history had to be begun anew.
  void put_timing(analysis::BenchResult& result, const Subject& subject, const std::string& selection,
                  CommandKind origin);

  /// The same for each case, in a folder of its own, which is set in `suite`. Those folders change at once.
  void put_cases(analysis::Suite& suite, const Subjects& subjects, const std::string& selection,
                 CommandKind origin);

  ProfileDraft draft_profile(project::Side side) const;

  /// Takes the draft, unless that would lose more than it brings: a pass that failed or found nothing never
  /// replaces one that worked. Then it returns the reason.
  std::optional<Warning> offer_profile(const analysis::Profile& profile, const ProfileDraft& draft,
                                       const Subject& subject);

  /// Says why the stored timing failed its gate.
  void put_explanation(const analysis::ProfileDiff& diff, const ProfileDraft& baseline);

  void put_failure(CommandKind command, const std::string& message);
  void clear_profile_failure() { state_.profile_failure.reset(); }

  /// The profile of a program that we did not build. Nothing of an earlier report belongs to it.
  void put_recording(const ProfileDraft& draft);

  void mark_removed() { state_.removed = true; }

  void commit();

 private:
  ReportFolder as_it_will_be() const;
  bool keeps_timing_against(CommandKind origin) const;
  void note_measured(const Subject& subject);
  void add_to_history(analysis::BenchResult& result);
  void take(const ProfileDraft& draft);

  Destination destination_;
  StagedFolder staged_;
  State state_;
  bool has_measured_ = false;
};

/// Stores that a command failed, as far as the disk allows, and returns the Markdown that says so.
std::string store_failure(const Destination& destination, CommandKind command, const std::string& message);

}  // namespace cppbench::store
