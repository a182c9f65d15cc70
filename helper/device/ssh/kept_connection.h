#pragma once

#include <optional>

#include "device/remote/shell.h"
#include "project/benchmark.h"

namespace cppbench::device {

/// An open connection for a command that takes the machine again and again, as a bisection does, so that the
/// user logs in only once. It does not hold the machine's lock.
class KeptConnection {
 public:
  explicit KeptConnection(const project::SshPlan& plan);

  /// Reaches the same machine through this connection.
  const project::SshPlan& plan() const { return plan_; }

 private:
  project::SshPlan plan_;
  std::optional<Shell> shell_;
};

}  // namespace cppbench::device
