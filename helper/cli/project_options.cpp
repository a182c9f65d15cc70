#include "cli/project_options.h"

#include <algorithm>

#include "cli/separator.h"
#include "cli/setting_flag.h"
#include "device/android/ndk.h"
#include "project/settings_table.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::cli {
namespace {

/// What CLI11 gives as the value of a flag that has none.
constexpr std::string_view kBareFlag = "true";

/// The two sides of NAME=TEXT.
std::pair<std::string, std::string> name_and_text(const project::GivenValue& given,
                                                  std::string_view name_kind, std::string_view example) {
  const std::size_t equals = given.text.find('=');
  if (equals == std::string::npos || equals + 1 == given.text.size())
    given.reject(fmt::format("written as in {}", example));
  const project::GivenValue name{given.text.substr(0, equals), "the name in " + given.origin};
  name.require(name_kind);
  return {name.text, given.text.substr(equals + 1)};
}

/// Commas separate the values, unless a backslash stands in front.
std::vector<std::string> parameter_values(std::string_view text) {
  std::vector<std::string> values;
  for (std::string& part : split(text, ',')) {
    if (!values.empty() && values.back().ends_with('\\')) {
      values.back().back() = ',';
      values.back() += part;
    } else {
      values.push_back(std::move(part));
    }
  }
  return values;
}

template <typename Named>
auto find_named(std::vector<Named>& all, const std::string& name) {
  return std::find_if(all.begin(), all.end(), [&](const Named& one) { return one.name == name; });
}

/// What the command line gives takes the place of the declared one of that name.
template <typename Named>
void replace_or_add(const std::vector<Named>& given, std::vector<Named>& declared) {
  for (const Named& one : given) {
    if (const auto namesake = find_named(declared, one.name); namesake != declared.end()) {
      *namesake = one;
    } else {
      declared.push_back(one);
    }
  }
}

void require_free_name(const std::string& name, const project::Benchmark& benchmark,
                       const project::Project& project) {
  if (name == benchmark.name) return;
  for (const project::Benchmark& other : project.benchmarks()) {
    if (other.declared_name == name)
      fail("--name {0} would overwrite the report of the benchmark {0}. Choose another name.", name);
  }
}

/// As in cppbench_add, the first word may be a target, which `benchmark` then needs.
std::vector<std::string> command_words(const char* option, const std::string& command,
                                       const project::Project& project, project::Benchmark& benchmark) {
  std::optional<std::vector<std::string>> words = shell_split(command);
  if (!words) fail("{} has a quote that is not closed: {}", option, printable(command));
  if (!words->empty() && project.has_executable(words->front())) {
    benchmark.used_targets.push_back(words->front());
    words->front() = fmt::format("$<TARGET_FILE:{}>", words->front());
  }
  return std::move(*words);
}

}  // namespace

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
  // The setting ADB shares this flag.
  const auto choose_adb = [this](const std::string& program) {
    adb_ = true;
    if (program != kBareFlag) request_.flags["ADB"] = program;
  };
  command.add_flag("--adb")
      ->description(
          "Run on an Android device; a new build tree gets the NDK and the device's ABI.\n"
          "--adb=PATH also names the adb program")
      ->each(choose_adb);
}

void ProjectOptions::add_benchmark_options(CLI::App& command) {
  add_project_options(command);
  command.add_option("TARGET", request_.target, "A benchmark's name, or an executable target")
      ->required()
      ->type_name("");
  command.add_option("ARGS", arguments_, "After --: the program's arguments, in place of the benchmark's")
      ->type_name("");
  const auto choose_name = [this](const std::string& name) {
    project::GivenValue{name, "--name"}.require("NAME");
    name_ = name;
  };
  command
      .add_option_function<std::string>(
          "--name", choose_name, "The report's name, so that other arguments get a report of their own")
      ->type_name("NAME");
  command.add_flag("--json", json_, "Print the result as JSON");
  for (const project::Setting& setting : project::all_settings()) {
    if (setting.name != "ADB")
      add_setting_flag(command, setting, request_.flags).group(std::string(setting.section));
  }
  add_case_options(command);
  add_command_options(command);
}

void ProjectOptions::add_other_tree_option(CLI::App& command) {
  command
      .add_option_function<std::string>(
          "--against", [this](const std::string& folder) { request_.against = folder; },
          "Compare with the same target in another build tree, as for another compiler or flag")
      ->type_name("OTHER_BUILD");
}

void ProjectOptions::add_case_options(CLI::App& command) {
  const auto add_repeatable = [&](const char* flag, const char* form, const char* help) {
    return command.add_option(flag)->description(help)->type_name(form)->group("Cases")->take_all();
  };
  add_repeatable("--parameter", "NAME=VALUE,...", "A case for each value, which takes the place of {NAME}")
      ->each([this](const std::string& word) {
        const auto [name, values] = name_and_text({word, "--parameter"}, "NAME", "n=1,10,100");
        if (find_named(parameters_, name) != parameters_.end()) fail("--parameter {} is given twice", name);
        parameters_.push_back({name, parameter_values(values)});
      });
  add_repeatable("--metric", "NAME=REGEX", "A figure that the program prints; the first group is the number")
      ->each([this](const std::string& word) {
        const auto [name, pattern] = name_and_text({word, "--metric"}, "METRIC", "'size=([0-9]+) bytes'");
        if (find_named(metrics_, name) != metrics_.end()) fail("--metric {} is given twice", name);
        metrics_.push_back({name, pattern});
      });
  add_repeatable("--higher-is-better", "NAME", "This printed figure improves when it grows")
      ->each([this](const std::string& name) { higher_is_better_.push_back(name); });
}

void ProjectOptions::add_command_options(CLI::App& command) {
  command.add_option("--load", load_, "The program is a server, and this is its client")
      ->type_name("COMMAND");
  command
      .add_option("--ready", ready_,
                  "What the server prints when it is ready; default: it is when it listens")
      ->type_name("REGEX");
  command.add_option("--launcher", launcher_, "What starts the program, such as 'mpiexec -n 4'")
      ->type_name("COMMAND");
}

fs::path ProjectOptions::build() const {
  if (!request_.build.empty()) return request_.build;
  return fs::exists("CMakeCache.txt") ? "." : "build";
}

workflow::BenchmarkChoice ProjectOptions::choice() const {
  return {build(), name_.value_or(request_.target), [this] { return request(); },
          [this](const project::Project& project) { return benchmark(project); }};
}

project::ProjectRequest ProjectOptions::request() const {
  project::reject_misspelt_environment();
  for (const project::Setting& setting : project::all_settings()) {
    project::Benchmark trial;
    if (const auto given = request_.flags.find(std::string(setting.name)); given != request_.flags.end())
      setting.apply({given->second, setting.flag()}, trial);
  }
  // Once CMake has seen a definition, it stays in the cache.
  for (const std::string& definition : request_.definitions) {
    const std::string name = definition.substr(0, definition.find_first_of(":="));
    if (const auto meant = project::misspelt_setting(name); meant && !definition.ends_with('='))
      fail("-D{} is no setting. Did you mean {}?", name, *meant);
  }
  project::ProjectRequest request = request_;
  request.build = build();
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
  if (load_) benchmark.invocation.load = command_words("--load", *load_, project, benchmark);
  if (ready_) benchmark.invocation.ready = *ready_;
  if (launcher_) benchmark.invocation.launcher = command_words("--launcher", *launcher_, project, benchmark);
  if (adb_) {
    if (request_.flags.contains("RUNNER") && benchmark.runner != project::Runner::adb)
      fail("--adb and --runner {} contradict each other", request_.flags.at("RUNNER"));
    benchmark.runner = project::Runner::adb;
  }
  if (name_) {
    require_free_name(*name_, benchmark, project);
    benchmark.name = *name_;
  }
  replace_or_add(parameters_, benchmark.parameters);
  replace_or_add(metrics_, benchmark.metrics);
  for (const std::string& name : higher_is_better_) {
    const auto metric = find_named(benchmark.metrics, name);
    if (metric == benchmark.metrics.end())
      fail("--higher-is-better names {}, and neither --metric nor METRIC declares that", name);
    metric->higher_is_better = true;
  }
  return benchmark;
}

}  // namespace cppbench::cli
