#pragma once

#include <future>
#include <string>
#include <thread>

#include "device/remote/transport.h"

namespace cppbench::device {

/// A script on another machine that acts when we fall silent. A connection that is closed ends everything
/// there by itself, but sshd may take hours to notice a pulled cable or a laptop that has gone to sleep.
class Watchdog {
 public:
  /// The machine runs `last_resort` 30 to 60 s after our last sign of life, which it notes in `mark`.
  Watchdog(const Transport& transport, const fs::path& mark, const std::string& last_resort);
  ~Watchdog();

  /// Returns once the login is over, so that its work disturbs no run.
  void await_start();

 private:
  Process session_;
  bool has_started_ = false;
  std::promise<void> end_;
  std::thread beats_;
};

}  // namespace cppbench::device
