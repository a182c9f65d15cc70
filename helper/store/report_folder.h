#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/annotate/kept_code.h"
#include "report/page.h"
#include "report/timeline/kept_trace.h"
#include "store/state.h"
#include "support/json_fwd.h"

/// The store owns the report folders. It alone names their files, and it alone judges whether a result in one
/// is current.
namespace cppbench::store {

/// Reads one report folder, and hands out its results. Whatever is asked for and is absent or damaged fails
/// with the remedy.
class ReportFolder {
 public:
  explicit ReportFolder(fs::path folder);

  const fs::path& path() const { return folder_; }
  std::string name() const;
  fs::path page() const;
  /// For a CI system to keep.
  std::vector<fs::path> attachments() const;
  std::string summary() const;

  /// Whether the folder is a report's at all: it has a timing, a profile or a failure.
  bool exists() const;
  bool has_profile() const;
  /// Its benchmark has left the project. The folder stays for its history, and is listed nowhere.
  bool is_removed() const;

  /// The timing, if there is one, and how far it still holds. The profile is judged only as far as its
  /// failure.
  report::Outcome outcome() const;

  const analysis::Profile& profile() const;
  report::Validity profile_validity() const;
  /// Known even if the profile cannot be read.
  const std::optional<report::Failure>& profile_failure() const { return state_.profile_failure; }
  /// That the last profile failed, and that the stored one is out of date.
  Warnings profile_notices() const;
  analysis::KeptCode code() const;
  report::KeptTrace trace() const;
  void copy_trace_to(const fs::path& folder) const;

  /// Why the gate failed, if a profile of both sides tells.
  std::optional<analysis::ProfileDiff> explanation() const;
  Json history() const;

  /// A page that holds the folder's profile against that of `before`.
  std::string diff_page(const ReportFolder& before, const analysis::ProfileDiff& diff) const;

 private:
  friend class Update;
  using Finder = std::function<std::optional<fs::path>(const std::string& name)>;

  /// The folder as an update will leave it. What that update has just measured needs no second look.
  ReportFolder(fs::path folder, Finder find, State state, bool is_fresh);

  bool is_in_its_build_tree() const;
  std::optional<report::Failure> timing_failure() const;
  std::optional<Warning> why_outdated(const Subject& subject) const;
  analysis::Suite read_suite(const fs::path& file) const;
  [[noreturn]] void fail_for_lack_of_profile() const;

  fs::path folder_;
  Finder find_;
  State state_;
  bool is_fresh_ = false;
  mutable std::optional<analysis::Profile> profile_;
};

}  // namespace cppbench::store
