#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/annotate/kept_code.h"
#include "analysis/profile.h"
#include "report/timeline/kept_trace.h"
#include "support/json_fwd.h"

namespace cppbench::store {

/// Which of the viewers' files are written beside a trace. `cppbench export` makes any of them from it later.
enum class ViewerFiles : std::uint8_t { none, compressed_perfetto, all };

/// The files of a profile that is being taken. They join the report only if its update accepts them.
class ProfileDraft {
 public:
  /// Where the raw trace goes.
  fs::path trace_folder() const;

  /// Keeps the trace that is in that folder. Returns the names of the viewers' files.
  std::vector<std::string> keep_trace(const report::KeptTrace& kept, ViewerFiles wanted) const;

  /// A folder for the draft's own use, which joins no report.
  ScratchFolder scratch() const;

  /// The members of `context` are added to the profile's.
  void write(const analysis::Profile& profile, Json context,
             const std::optional<analysis::KeptCode>& code) const;

  /// The profile as it was written.
  std::string json_text() const;

 private:
  friend class Update;
  explicit ProfileDraft(fs::path folder) : folder_(std::move(folder)) {}

  ScratchFolder folder_;
};

}  // namespace cppbench::store
