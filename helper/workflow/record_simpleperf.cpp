#include "device/android/simpleperf.h"
#include "device/remote/library_cache.h"
#include "import/import.h"
#include "support/console.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "workflow/outside_recording.h"
#include "workflow/record_target.h"

namespace cppbench::workflow {
namespace {

// Long enough for simpleperf to refuse its options, or to begin waiting for the app.
constexpr std::chrono::milliseconds kSimpleperfHeadStart{1000};
constexpr std::chrono::milliseconds kPatienceForTestResult{2000};
constexpr std::chrono::milliseconds kTestCheckInterval{200};

std::vector<std::string> simpleperf_target(device::AndroidConnection& connection,
                                           const RecordOptions& options) {
  if (!options.app.package.empty()) return {"--app", options.app.package};
  if (options.system_wide) return {"-a"};
  if (!options.tids.empty()) return {"-t", id_list(options.tids)};
  if (!options.pids.empty()) return {"-p", id_list(options.pids)};
  if (const std::string& name = options.process_name; !name.empty())
    return {"-p", id_list(require_processes(name, connection.processes_named(name)))};
  return {};
}

device::SimpleperfRequest simpleperf_request(device::AndroidConnection& connection,
                                             const RecordOptions& options) {
  device::SimpleperfRequest request{.target = simpleperf_target(connection, options),
                                    .command = options.command,
                                    .event = options.event,
                                    .duration_s = options.duration_s,
                                    .options = split(options.simpleperf_options, ' ')};
  std::erase(request.options, "");
  return request;
}

void wait_for_end(device::SimpleperfRecorder& recorder, std::optional<device::App>& app) {
  try {
    if (recorder.ended_within(kSimpleperfHeadStart)) return;
    if (app) app->launch();
    while (!recorder.ended_within(kTestCheckInterval))
      if (app && app->test_ended()) return;
    // The recorder ends with the app's process, a moment before the test's result arrives.
    if (app) app->test_ended(kPatienceForTestResult);
  } catch (const Interrupted&) {
    clear_interrupt();
    console::status("Waiting for simpleperf to write its file; Ctrl-C again gives up");
  }
}

}  // namespace

void record_with_simpleperf(device::AndroidConnection& connection, const RecordOptions& options,
                            store::Update& update) {
  const fs::path simpleperf = device::provide_simpleperf(connection, options.ndk);
  const device::SimpleperfRequest request = simpleperf_request(connection, options);
  std::optional<device::App> app;
  if (!options.app.package.empty()) app.emplace(connection, options.app);

  device::SimpleperfRecorder recorder(connection, simpleperf, request);
  announce_recording(options);
  wait_for_end(recorder, app);
  const fs::path file = recorder.finish();

  const auto host_copy = [&](const std::string& path, const std::string& build_id) {
    return device::cached_library(connection, path, build_id);
  };
  report_recording({.name = report_name(options),
                    .replay = [&](recording::EventSink& sink) { import::read_recording(file, sink); },
                    .search = {.host_copy = host_copy, .folders = options.library_folders}},
                   update);
}

}  // namespace cppbench::workflow
