#include "workflow/import.h"

#include <fstream>

#include "import/import.h"
#include "import/jit.h"
#include "support/error.h"
#include "support/private_folder.h"
#include "support/process.h"
#include "workflow/outside_recording.h"

namespace cppbench::workflow {
namespace {

// A recording is read more than once and out of order, which a pipe does not allow.
fs::path saved_from_pipe(const fs::path& pipe, const fs::path& folder) {
  fs::path saved = folder / "standard input";
  std::ifstream input(pipe, std::ios::binary);
  std::ofstream output(saved, std::ios::binary);
  if (input.peek() != EOF) output << input.rdbuf();
  if (!output.flush()) fail_errno("cannot write {}", saved.string());
  return saved;
}

// `perf record` keeps the binaries that it sampled, which serve after the originals were rebuilt.
std::optional<fs::path> copy_in_perf_cache(const std::string& /*path*/, const std::string& build_id) {
  const std::optional<std::string> home = environment_variable("HOME");
  if (!home || build_id.size() < 3) return std::nullopt;
  fs::path copy = fs::path(*home) / ".debug/.build-id" / build_id.substr(0, 2) / build_id.substr(2) / "elf";
  std::error_code unreadable;
  return fs::exists(copy, unreadable) ? std::optional(copy) : std::nullopt;
}

}  // namespace

void import_recording(const ImportRequest& request) {
  fs::path file = request.file == "-" ? "/dev/stdin" : request.file;
  if (!fs::exists(file)) fail("cannot read {}: there is no such file", file.string());
  std::vector<fs::path> jit_folders = request.library_folders;
  jit_folders.push_back(fs::absolute(file).parent_path());

  store::Update update(store::chosen_destination(request.folder));
  std::optional<PrivateFolder> saved;
  if (fs::is_other(file))
    file = saved_from_pipe(file, saved.emplace(request.folder / ".cppbench-input").path());

  report_recording({.name = file.filename().string(),
                    .replay =
                        [&](recording::EventSink& sink) {
                          import::JitNames with_names(sink, jit_folders);
                          import::read_recording(file, with_names, {request.process});
                        },
                    .search = {.host_copy = copy_in_perf_cache, .folders = request.library_folders},
                    .event = request.event,
                    .timeline_report = request.timeline_report},
                   update);
}

}  // namespace cppbench::workflow
