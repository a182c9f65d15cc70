#include "cli/project_options.h"

#include "cli/separator.h"
#include "device/android/ndk.h"

namespace cppbench::cli {

void ProjectOptions::add_project_options(CLI::App& command) {
  command
      .add_option_function<std::string>(
          "-S", [this](const std::string& folder) { request_.source = folder; },
          "The project's source folder, for a build tree that is not configured yet")
      ->type_name("SOURCE");
  command
      .add_option_function<std::string>(
          "-B", [this](const std::string& folder) { request_.build = folder; },
          "The build tree; default: this folder if it is one, else build")
      ->type_name("BUILD");
  command.add_option("-D", request_.definitions, "A CMake cache variable for the build tree")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("-G", request_.generator, "The CMake generator for a new build tree")
      ->type_name("GENERATOR");
  command.add_option("--config", request_.configuration, "The configuration of a multi-config build tree")
      ->type_name("NAME");
  command.add_flag("--adb", adb_,
                   "Run on an Android device; a new build tree gets the NDK and the device's ABI");
}

void ProjectOptions::add_benchmark_options(CLI::App& command) {
  add_project_options(command);
  command.add_option("TARGET", request_.target, "A benchmark's name, or an executable target")
      ->required()
      ->type_name("");
  command.add_option("ARGS", arguments_, "After --: the program's arguments, in place of the benchmark's")
      ->type_name("");
}

project::ProjectRequest ProjectOptions::request() const {
  project::ProjectRequest request = request_;
  if (request.build.empty()) request.build = fs::exists("CMakeCache.txt") ? "." : "build";
  if (adb_) device::target_android_device(request);
  return request;
}

project::Benchmark ProjectOptions::benchmark(const project::Project& project) const {
  project::Benchmark benchmark = project.benchmark(request_.target);
  if (auto words = words_after_separator(request_.target)) {
    benchmark.invocation.arguments = std::move(*words);
  } else if (!arguments_.empty()) {
    benchmark.invocation.arguments = arguments_;
  }
  if (adb_) benchmark.runner = project::Runner::adb;
  return benchmark;
}

}  // namespace cppbench::cli
