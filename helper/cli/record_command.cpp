#include <limits>
#include <memory>

#include "cli/commands.h"
#include "cli/separator.h"
#include "cli/setting_flag.h"
#include "project/settings.h"
#include "support/error.h"
#include "workflow/record.h"

namespace cppbench::cli {
namespace {

constexpr double kLongestRecordingSeconds = 7 * 24 * 3600;

void add_record_targets(CLI::App& command, workflow::RecordOptions& options) {
  const auto add_ids = [&](const char* name, std::vector<int>& ids, const char* text) {
    command.add_option(name, ids, text)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
        ->type_name("ID,...");
  };
  command.add_option("COMMAND", options.command, "After --: a command to start and record")->type_name("");
  add_ids("--pid", options.pids, "Running processes, with all their threads");
  add_ids("--tid", options.tids, "Running threads");
  command.add_option("--name", options.process_name, "Every running process that has this name")
      ->type_name("NAME");
  command.add_flag("--system-wide", options.system_wide, "Every process");
}

void add_app_options(CLI::App& command, device::AppRequest& app) {
  CLI::Option* package =
      command.add_option("--app", app.package, "An Android app, through simpleperf")->type_name("PACKAGE");
  CLI::Option* activity =
      command.add_option("--activity", app.activity, "Restart the app with this activity")
          ->type_name("NAME")
          ->needs(package);
  CLI::Option* test =
      command.add_option("--test", app.test, "Restart the app with this instrumentation test")
          ->type_name("CLASS")
          ->needs(package)
          ->excludes(activity);
  command.add_option("--instrumentation", app.instrumentation, "The test's runner, if the app has several")
      ->type_name("PACKAGE/RUNNER")
      ->needs(test);
  command.add_flag("--compile-java", app.compile_java, "Compile the app's Java code first")->needs(package);
}

void add_recording_options(CLI::App& command, workflow::RecordOptions& options,
                           project::SettingFlags& flags) {
  command.add_option("-o,--output", options.destination.folder, "The report folder to write")
      ->required()
      ->type_name("DIR");
  command.add_option("--duration", options.duration_s, "Stop after this time")->type_name("SECONDS");
  for (const char* name : {"EVENT", "SAMPLER"})
    add_setting_flag(command, project::setting_named(name), flags);
  command.add_option("--lib-dir", options.library_folders, "Look here for unstripped binaries, by build id")
      ->check(CLI::ExistingDirectory.description(""))
      ->allow_extra_args(false)
      ->type_name("DIR");
  command.add_flag("--adb", options.adb, "On the connected Android device");
  command
      .add_option("-B", options.build, "A build tree: searched like --lib-dir, and builds a device's agent")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("BUILD");
  command
      .add_option("--simpleperf-options", options.simpleperf_options, "More options for `simpleperf record`")
      ->type_name("TEXT");
}

/// The settings that bear on a recording hold here as they do for a benchmark.
void apply_record_settings(const project::SettingFlags& flags, workflow::RecordOptions& options) {
  project::reject_misspelt_environment();
  const project::Benchmark settings = project::read_plain_executable("", {flags, {}, {}});
  options.event = settings.profile.event;
  options.sampler = settings.profile.sampler;
  device::AppRequest& app = options.app;
  if (app.package.empty()) return;
  if (app.activity.empty() && app.test.empty()) {
    app.activity = settings.android.activity;
    app.test = settings.android.test;
  }
  app.compile_java |= settings.android.compile_java;
  if (options.simpleperf_options.empty()) options.simpleperf_options = settings.android.simpleperf_options;
}

void check_record_options(const workflow::RecordOptions& options) {
  const int targets = !options.command.empty() + !options.pids.empty() + !options.tids.empty() +
                      !options.process_name.empty() + options.system_wide + !options.app.package.empty();
  if (targets != 1) fail("give exactly one of --pid, --tid, --name, --app, --system-wide and -- COMMAND.");
  if (options.duration_s && !(*options.duration_s > 0 && *options.duration_s <= kLongestRecordingSeconds))
    fail("--duration must be above 0 and at most {} seconds.", kLongestRecordingSeconds);
  if (!options.simpleperf_options.empty() && !options.adb && options.app.package.empty())
    fail("--simpleperf-options needs --adb or --app.");
}

}  // namespace

void add_record_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("record", "Profile a command, running processes or an Android app");
  const auto options = std::make_shared<workflow::RecordOptions>();
  add_record_targets(command, *options);
  add_app_options(command, options->app);
  const auto flags = std::make_shared<project::SettingFlags>();
  add_recording_options(command, *options, *flags);
  command.footer(
      "Ctrl-C ends the recording, and still gives a complete report.\n\n"
      "Examples:\n"
      "  cppbench record -o report -- ./foo input.json\n"
      "  cppbench record --pid 1234 --duration 10 -o report\n"
      "  cppbench record --app com.example.game --activity .MainActivity --lib-dir app/build -o report");
  command.callback([options, flags] {
    if (auto words = words_after_separator("record")) options->command = std::move(*words);
    check_record_options(*options);
    apply_record_settings(*flags, *options);
    options->destination = store::chosen_destination(options->destination.folder);
    workflow::record(*options);
  });
}

}  // namespace cppbench::cli
