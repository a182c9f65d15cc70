#include "workflow/record.h"

#include "device/agent.h"
#include "device/android/android_connection.h"
#include "device/android/ndk.h"
#include "device/remote/remote_device.h"
#include "import/jit.h"
#include "recording/agent_recording.h"
#include "support/console.h"
#include "support/error.h"
#include "support/warnings/profile.h"
#include "workflow/outside_recording.h"
#include "workflow/record_target.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {
namespace {

device::Launch launch_of(const std::vector<std::string>& command, fs::path executable, fs::path directory) {
  return {.executable = std::move(executable),
          .invocation = {.arguments = {command.begin() + 1, command.end()},
                         .working_directory = std::move(directory)}};
}

device::Launch host_launch(const std::vector<std::string>& command) {
  const std::string& name = command.front();
  const auto found = name.find('/') == std::string::npos ? find_on_path(name) : fs::absolute(name);
  if (!found || !fs::exists(*found)) fail("cannot run {}: there is no such program.", name);
  return launch_of(command, *found, fs::current_path());
}

device::Launch device_launch(device::AndroidConnection& connection, const std::vector<std::string>& command) {
  const auto found = connection.find_command(command.front());
  if (!found) {
    fail("{} has no program {}. Push it to /data/local/tmp, and give its path there.",
         connection.facts().model, command.front());
  }
  return launch_of(command, "/" / *found, "/data/local/tmp");
}

void record_with_agent(device::Device& device, std::optional<device::Launch> command,
                       const RecordOptions& options, store::Update& update) {
  device::Agent agent(device);
  device::ObserveRequest request{.command = std::move(command),
                                 .pids = options.pids,
                                 .tids = options.tids,
                                 .system_wide = options.system_wide,
                                 .duration_s = options.duration_s,
                                 .event = options.event,
                                 .sampler = options.sampler};
  if (const std::string& name = options.process_name; !name.empty())
    request.pids = require_processes(name, device.processes_named(name));
  announce_recording(options);
  const device::Recorded recorded = agent.observe(request);
  for (const device::RunResult& run : recorded.runs)
    if (run.failure) console::warning(warnings::kRelayed(*run.failure));

  const auto replay = [&](recording::EventSink& sink) {
    // The perf maps on this machine are not those of a device's processes.
    if (device.is_remote()) return recording::read_agent_recording(recorded.folder, sink);
    import::JitNames with_names(sink, options.library_folders);
    recording::read_agent_recording(recorded.folder, with_names);
  };
  const auto host_copy = [&](const std::string& path, const std::string& build_id) {
    return device.host_copy(path, build_id);
  };
  report_recording({.name = report_name(options),
                    .replay = replay,
                    .search = {.host_copy = host_copy, .folders = options.library_folders}},
                   update);
}

void record_with_device_agent(std::unique_ptr<device::AndroidConnection> connection,
                              const RecordOptions& options, store::Update& update) {
  device::RemoteDevice::Setup setup{.folder_name = "record"};
  std::optional<project::Project> project;
  if (options.build) {
    setup.toolchain = project.emplace(project::ProjectRequest{.build = *options.build}).toolchain();
    setup.agent = [&] {
      const std::vector<FileLock> locks = project->lock();
      return project->agent();
    };
  } else if (const std::optional<fs::path> ndk = device::find_ndk()) {
    setup.agent = [ndk, facts = connection->facts()] { return device::build_agent_with(*ndk, facts); };
  } else {
    fail(
        "{} has no simpleperf, so CppBench must build its own recorder. Set ANDROID_NDK_HOME, or name a "
        "build "
        "tree for the device with -B.",
        connection->facts().model);
  }
  device::check_fit(connection->facts(), setup.toolchain);
  std::optional<device::Launch> command;
  if (!options.command.empty()) command = device_launch(*connection, options.command);
  device::RemoteDevice device(std::move(connection), std::move(setup));
  record_with_agent(device, std::move(command), options, update);
}

bool uses_simpleperf(device::AndroidConnection& connection, const RecordOptions& options) {
  if (!options.app.package.empty() || !options.simpleperf_options.empty()) return true;
  return !options.build && options.sampler == project::SamplerChoice::automatic &&
         connection.find_command("simpleperf");
}

/// Gradle builds the installed app's libraries itself, and keeps the unstripped ones beside its script.
std::vector<fs::path> gradle_library_folders(fs::path source) {
  std::vector<fs::path> folders;
  for (; source.has_relative_path(); source = source.parent_path()) {
    for (const fs::path& module : {source, source / "app", source / "android/app"}) {
      for (const char* kind : {"cxx", "cmake", "merged_native_libs"}) {
        if (fs::is_directory(module / "build/intermediates" / kind))
          folders.push_back(module / "build/intermediates" / kind);
      }
    }
  }
  return folders;
}

}  // namespace

void record(RecordOptions options) {
  if (options.build) options.library_folders.push_back(*options.build);
  const fs::path scratch = fs::temp_directory_path() / "cppbench-record";
  if (!options.adb && options.app.package.empty()) {
    std::optional<device::Launch> command;
    if (!options.command.empty()) command = host_launch(options.command);
    store::Update update(options.destination);
    return record_with_agent(*device::connect_local(scratch), std::move(command), options, update);
  }

  const device::Adb adb =
      device::Adb::choose(options.adb_program ? *options.adb_program : device::find_adb());
  auto connection = std::make_unique<device::AndroidConnection>(adb, scratch);
  store::Update update(options.destination);
  if (uses_simpleperf(*connection, options)) {
    record_with_simpleperf(*connection, options, update);
  } else {
    record_with_device_agent(std::move(connection), options, update);
  }
}

void profile_app(project::Project& project, const project::Benchmark& benchmark) {
  RecordOptions options{.app = {.package = benchmark.app.value(),
                                .activity = benchmark.android.activity,
                                .test = benchmark.android.test,
                                .compile_java = benchmark.android.compile_java},
                        .adb_program = device::find_adb(benchmark.android.adb),
                        .build = project.workspace().parent_path(),
                        .duration_s = benchmark.runs.max_time_s,
                        .event = benchmark.profile.event,
                        .simpleperf_options = benchmark.android.simpleperf_options,
                        .library_folders = gradle_library_folders(benchmark.directory),
                        .destination = destination_of(project, benchmark),
                        .name = benchmark.name};
  if (const auto& android = project.toolchain().android) options.ndk = android->ndk;
  record(std::move(options));
}

}  // namespace cppbench::workflow
