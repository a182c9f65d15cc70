#include "store/profile_draft.h"

#include "report/annotate/code_json.h"
#include "report/gzip.h"
#include "report/profile_json.h"
#include "report/timeline/formats.h"
#include "store/file_names.h"
#include "support/json.h"

namespace cppbench::store {

fs::path ProfileDraft::trace_folder() const {
  fs::create_directories(folder_.path() / names::kTrace);
  return folder_.path() / names::kTrace;
}

std::vector<std::string> ProfileDraft::keep_trace(const report::KeptTrace& kept, ViewerFiles wanted) const {
  report::store_labels(kept, trace_folder());
  if (wanted == ViewerFiles::none) return {};
  OutputFile perfetto(folder_.path() / names::kPerfetto);
  report::write_perfetto(kept, perfetto);
  perfetto.commit();
  if (wanted == ViewerFiles::compressed_perfetto) {
    // Perfetto knows a compressed trace by its content.
    write_file(folder_.path() / names::kPerfetto,
               report::gzipped(read_file(folder_.path() / names::kPerfetto)));
    return {names::kPerfetto};
  }
  report::write_paraver(kept, folder_.path() / names::kParaver);
  return {names::kPerfetto, names::kParaver};
}

ScratchFolder ProfileDraft::scratch() const { return ScratchFolder(folder_.path() / "scratch"); }

void ProfileDraft::write(const analysis::Profile& profile, Json context,
                         const std::optional<analysis::KeptCode>& code) const {
  if (code) report::write_code(folder_.path() / names::kCode, *code);
  write_file(folder_.path() / names::kProfile,
             dump_json(report::profile_to_json(profile, std::move(context)), -1) + '\n');
}

std::string ProfileDraft::json_text() const { return read_file(folder_.path() / names::kProfile); }

}  // namespace cppbench::store
