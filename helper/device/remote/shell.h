#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "device/remote/transport.h"

namespace cppbench::device {

/// One remote shell that runs script after script. adb exits with 0 when the device drops, so each answer
/// ends with a marker of ours, and an answer without it fails. Scripts must suit any POSIX shell, and the
/// commands of coreutils, BusyBox and toybox.
class Shell {
 public:
  static constexpr std::chrono::seconds kPatience{120};

  /// Fails with the remedy if the machine cannot be reached.
  explicit Shell(std::unique_ptr<Transport> transport);
  /// Lets the shell run its exit trap.
  ~Shell();

  const Transport& transport() const { return *transport_; }

  /// stderr comes with stdout. Fails only if the machine has gone, or is silent for longer than `patience`.
  CommandResult try_run(std::string_view script, std::chrono::seconds patience = kPatience);

  /// Returns the output. Fails with "cannot <purpose>" and the output unless the status is 0.
  std::string run(std::string_view script, std::string_view purpose,
                  std::chrono::seconds patience = kPatience);

 private:
  std::unique_ptr<Transport> transport_;
  Process process_;
  int scripts_sent_ = 0;
};

}  // namespace cppbench::device
