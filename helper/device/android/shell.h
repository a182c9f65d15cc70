#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "device/android/adb.h"

namespace cppbench::device {

/// One `adb shell` that runs script after script. adb exits with 0 when the device drops, so each answer ends
/// with a marker of ours, and an answer without it fails.
class Shell {
 public:
  static constexpr std::chrono::seconds kPatience{120};

  explicit Shell(Adb adb);
  /// Lets the shell run its exit trap.
  ~Shell();

  const Adb& adb() const { return adb_; }

  /// stderr comes with stdout. Fails only if the device has gone, or is silent for longer than `patience`.
  CommandResult try_run(std::string_view script, std::chrono::seconds patience = kPatience);

  /// Returns the output. Fails with "cannot <purpose>" and the output unless the status is 0.
  std::string run(std::string_view script, std::string_view purpose,
                  std::chrono::seconds patience = kPatience);

 private:
  [[noreturn]] void fail_as_lost();

  Adb adb_;
  Process process_;
  int scripts_sent_ = 0;
};

}  // namespace cppbench::device
