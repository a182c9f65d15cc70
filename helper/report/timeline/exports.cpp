#include "report/timeline/exports.h"

#include "report/timeline/formats.h"

namespace cppbench::report {

void export_chrome(const fs::path& folder, OutputFile& output) {
  write_chrome(open_kept_trace(folder), output);
}

void export_perfetto(const fs::path& folder, OutputFile& output) {
  write_perfetto(open_kept_trace(folder), output);
}

void export_paraver(const fs::path& folder, const fs::path& prv) {
  write_paraver(open_kept_trace(folder), prv);
}

}  // namespace cppbench::report
