#include "device/android/app.h"

#include "support/console.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr std::chrono::minutes kPatienceForCompiling{30};

/// `am` and `cmd` exit with 0 after most failures, and only print them.
bool has_line_starting(const std::string& output, std::initializer_list<std::string_view> starts) {
  for (const std::string& line : split(output, '\n')) {
    for (const std::string_view start : starts)
      if (line.starts_with(start)) return true;
  }
  return false;
}

void run_manager(Shell& shell, const std::vector<std::string>& words, const std::string& purpose,
                 std::chrono::seconds patience = Shell::kPatience) {
  const std::string output = shell.run(shell_join(words), purpose, patience);
  if (has_line_starting(output, {"Error", "Failure", "Exception", "Security exception"}))
    fail("cannot {}:\n{}", purpose, last_lines(output, 10));
}

}  // namespace

App::App(AndroidConnection& connection, AppRequest request)
    : connection_(connection), request_(std::move(request)) {
  Shell& shell = connection.shell();
  const std::string& package = request_.package;
  // simpleperf would wait for ever for an app that is not there.
  if (connection.find_command("pm") &&
      !has_line_starting(shell.try_run(shell_join({"pm", "path", package})).output, {"package:"})) {
    fail(
        "the app {} is not installed on {}. Install it, or look for its name in `adb shell pm list "
        "packages`.",
        package, connection.facts().model);
  }
  if (!request_.test.empty() && request_.instrumentation.empty())
    request_.instrumentation = find_instrumentation();
  if (request_.compile_java || !request_.activity.empty() || !request_.test.empty())
    run_manager(shell, {"am", "force-stop", package}, "stop " + package);
  if (request_.compile_java) {
    console::status("Compiling the Java code of " + package);
    connection.set_property_meanwhile("debug.generate-debug-info", "true");
    run_manager(shell, {"cmd", "package", "compile", "-f", "-m", "speed", package}, "compile " + package,
                kPatienceForCompiling);
  }
}

std::string App::find_instrumentation() {
  // Each line reads "instrumentation:PACKAGE/RUNNER (target=APP)".
  constexpr std::string_view kStart = "instrumentation:";
  const std::string end = fmt::format(" (target={})", request_.package);
  for (const std::string& line : split(connection_.shell().try_run("pm list instrumentation").output, '\n')) {
    if (line.starts_with(kStart) && line.ends_with(end))
      return line.substr(kStart.size(), line.size() - kStart.size() - end.size());
  }
  return request_.package + ".test/androidx.test.runner.AndroidJUnitRunner";
}

void App::launch() {
  if (!request_.activity.empty()) {
    const bool has_package = request_.activity.find('/') != std::string::npos;
    const std::string component =
        has_package ? request_.activity : request_.package + '/' + request_.activity;
    run_manager(connection_.shell(), {"am", "start", "-n", component}, "launch " + component);
  }
  if (!request_.test.empty()) {
    const std::string script =
        shell_join({"am", "instrument", "-w", "-e", "class", request_.test, request_.instrumentation});
    test_.emplace(connection_.adb().command({"shell", "exec " + script + " </dev/null 2>&1"}));
  }
}

bool App::test_ended(std::chrono::milliseconds patience) {
  if (!test_) return false;
  while (const auto line = test_->read_line(patience)) test_log_.append(*line).push_back('\n');
  if (!test_->output_ended()) return false;
  const int status = test_->wait();
  connection_.check();
  test_log_ += test_->output();
  if (status != 0 ||
      has_line_starting(test_log_, {"FAILURES", "INSTRUMENTATION_FAILED", "INSTRUMENTATION_ABORTED",
                                    "INSTRUMENTATION_RESULT: shortMsg", "Error"}))
    fail("the test {} did not pass:\n{}", request_.test, last_lines(test_log_, 20));
  return true;
}

}  // namespace cppbench::device
