#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/android/android_connection.h"

namespace cppbench::device {

/// The device's simpleperf, else the NDK's, which is pushed. Without `ndk` one is looked for.
/// Fails with the remedy.
fs::path provide_simpleperf(AndroidConnection& connection, std::optional<fs::path> ndk);

struct SimpleperfRequest {
  std::vector<std::string> target;   // such as {"--app", "com.example"} or {"-p", "12"}
  std::vector<std::string> command;  // or a command to start
  std::string event;                 // empty: CPU time
  std::optional<double> duration_s;
  std::vector<std::string> options;  // the user's; they replace ours of the same kind
};

/// The arguments of `simpleperf record`, without the output file.
std::vector<std::string> simpleperf_options(const SimpleperfRequest& request);

/// One `simpleperf record`, in an adb shell of its own: if we or the cable go, adbd hangs up on it.
class SimpleperfRecorder {
 public:
  SimpleperfRecorder(AndroidConnection& connection, const fs::path& simpleperf,
                     const SimpleperfRequest& request);

  /// Waits up to that long for it to end. Throws Interrupted.
  bool ended_within(std::chrono::milliseconds patience);

  /// Stops this recorder and no other, waits for its file, and returns the host's copy.
  fs::path finish();

 private:
  fs::path output_file() const { return connection_.scratch() / "perf.data"; }

  AndroidConnection& connection_;
  std::optional<Process> process_;
  int device_pid_ = 0;
  std::string log_;
};

}  // namespace cppbench::device
