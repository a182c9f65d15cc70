#pragma once

#include <optional>
#include <string>

#include "device/android/android_connection.h"

namespace cppbench::device {

/// An installed app, and what to do with it around a recording.
struct AppRequest {
  std::string package;
  std::string activity;         // to launch; a leading dot stands for the package
  std::string test;             // to run: a class, or class#method
  std::string instrumentation;  // PACKAGE/RUNNER for the test; empty: the one that targets the app
  bool compile_java = false;
};

/// Drives an app through the device's activity and package managers.
class App {
 public:
  /// Checks that it is installed, compiles it if asked, and stops it if it is to be launched.
  App(AndroidConnection& connection, AppRequest request);

  /// Starts the activity or the test, if there is one. Call it once the recorder waits for the app.
  void launch();

  /// Whether the test has run to its end. Fails if it could not run, or did not pass.
  bool test_ended(std::chrono::milliseconds patience = {});

 private:
  std::string find_instrumentation();

  AndroidConnection& connection_;
  AppRequest request_;
  std::optional<Process> test_;
  std::string test_log_;
};

}  // namespace cppbench::device
