#include "device/android/simpleperf.h"

#include <algorithm>

#include "device/android/ndk.h"
#include "support/console.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/profile.h"

namespace cppbench::device {
namespace {

// It may have a long recording to unwind before it writes the file.
constexpr std::chrono::minutes kPatienceForTheFile{15};
constexpr std::size_t kLongestLog = 1 << 16;

/// As the NDK names its folders.
std::string simpleperf_architecture(const AndroidFacts& device) {
  const std::string architecture = architecture_of(device.abis.front());
  return architecture == "aarch64" ? "arm64" : architecture;
}

/// simpleperf lacks perf's short names, and may sample the kernel only as root.
std::string simpleperf_event(const std::string& event, bool with_kernel) {
  std::string name = event.empty() ? "cpu-clock" : event;
  if (name == "cycles") name = "cpu-cycles";
  if (name == "branches") name = "branch-instructions";
  const bool happens_in_kernel = name == "context-switches" || name == "cpu-migrations";
  return with_kernel || happens_in_kernel || name.find(':') != std::string::npos ? name : name + ":u";
}

std::string remedy_in_log(const std::string& log) {
  const auto says = [&](const char* words) { return log.find(words) != std::string::npos; };
  if (says("debuggable") || says("profileable"))
    return "\nInstall a debuggable build, or add <profileable android:shell=\"true\"/> to the app's "
           "manifest.";
  if (says("root privilege") || says("Permission denied")) {
    return "\nWithout root, only an app (--app) and what adb's shell started can be recorded. On a userdebug "
           "build, run `adb root` first.";
  }
  return "";
}

}  // namespace

fs::path provide_simpleperf(AndroidConnection& connection, std::optional<fs::path> ndk) {
  if (auto installed = connection.find_command("simpleperf")) return *installed;
  if (!ndk) ndk = find_ndk();
  const fs::path in_ndk = ndk.value_or("") / "simpleperf/bin/android" /
                          simpleperf_architecture(connection.facts()) / "simpleperf";
  if (!ndk || !fs::exists(in_ndk)) {
    fail("{} has no simpleperf. Set ANDROID_NDK_HOME to an NDK that has one for {}.",
         connection.facts().model, connection.facts().abis.front());
  }
  fs::path pushed = connection.scratch() / "simpleperf";
  connection.transfer(connection.adb().command({"push", in_ndk, pushed}), "push simpleperf");
  connection.shell().run(shell_join({"chmod", "755", pushed}), "make simpleperf executable");
  return pushed;
}

std::vector<std::string> simpleperf_options(const SimpleperfRequest& request) {
  const auto user_gave = [&](std::initializer_list<const char*> names) {
    return std::find_first_of(request.options.begin(), request.options.end(), names.begin(), names.end()) !=
           request.options.end();
  };
  if (user_gave({"-o"})) fail("leave -o out of simpleperf's options: its file becomes the report.");
  std::vector<std::string> words = request.target;
  if (!request.event.empty() || !user_gave({"-e", "--group"})) {
    // Only root may record the whole system.
    const bool is_root = request.target == std::vector<std::string>{"-a"};
    words.insert(words.end(), {"-e", simpleperf_event(request.event, is_root)});
  }
  if (!user_gave({"-g", "--call-graph"})) words.emplace_back("-g");
  if (request.duration_s && !user_gave({"--duration"}))
    words.insert(words.end(), {"--duration", fmt::format("{}", *request.duration_s)});
  words.insert(words.end(), request.options.begin(), request.options.end());
  words.insert(words.end(), request.command.begin(), request.command.end());
  return words;
}

SimpleperfRecorder::SimpleperfRecorder(AndroidConnection& connection, const fs::path& simpleperf,
                                       const SimpleperfRequest& request)
    : connection_(connection) {
  // simpleperf sets these to get its permissions and buffers, and leaves them so.
  for (const char* property : {"security.perf_harden", "debug.perf_event_max_sample_rate",
                               "debug.perf_cpu_time_max_percent", "debug.perf_event_mlock_kb"})
    connection.preserve_property(property);
  const std::string script = fmt::format("cd /data/local/tmp && echo $$ && exec {} {} </dev/null 2>&1",
                                         shell_join({simpleperf, "record", "-o", output_file()}),
                                         shell_join(simpleperf_options(request)));
  process_.emplace(connection.adb().command({"shell", script}));
  device_pid_ = parse_number<int>(process_->read_line(Shell::kPatience).value_or("")).value_or(0);
  if (device_pid_ > 0) return;
  connection.check();
  fail("cannot start simpleperf: {}", trim(process_->errors()));
}

bool SimpleperfRecorder::ended_within(std::chrono::milliseconds patience) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + patience;
  do {
    const auto line =
        process_->read_line(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()));
    if (!line) break;
    log_.append(*line).push_back('\n');
    if (log_.size() > 2 * kLongestLog) log_.erase(0, kLongestLog);
  } while (Clock::now() < deadline);
  return process_->output_ended();
}

fs::path SimpleperfRecorder::finish() {
  if (!ended_within({})) connection_.shell().try_run(fmt::format("kill -INT {}", device_pid_));
  if (!ended_within(kPatienceForTheFile)) fail("simpleperf does not stop:\n{}", last_lines(log_, 10));
  const int status = process_->wait();
  log_ += process_->output();
  // This also finds a device that has dropped, for which adb gives the status 0.
  const bool has_file = connection_.shell().try_run(shell_join({"test", "-s", output_file()})).status == 0;
  if (status != 0 || !has_file)
    fail("simpleperf made no recording (status {}):\n{}{}", status, trim(last_lines(log_, 10)),
         remedy_in_log(log_));
  // Among them is the failure of a command that it started.
  for (const std::string& line : split(log_, '\n'))
    if (line.starts_with("simpleperf W") || line.starts_with("simpleperf E"))
      console::warning(warnings::kRelayed(line));

  fs::path copy = connection_.host_scratch() / "perf.data";
  connection_.transfer(connection_.adb().pull_command(Entry::file, output_file(), copy),
                       "pull the recording");
  return copy;
}

}  // namespace cppbench::device
