#include "project/settings.h"

#include <unistd.h>

#include <cstdint>
#include <cstring>

#include "project/paths.h"
#include "project/settings_table.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

/// The weakest comes first.
enum class Authority : std::uint8_t { none, variable, keyword, cache, environment, flag };

struct FoundValue {
  Authority authority = Authority::none;
  GivenValue value;
};

FoundValue strongest_value(const Setting& setting, const Benchmark& benchmark, const Manifest& keywords,
                           const SettingSources& sources) {
  const std::string variable = setting.variable();
  if (const auto flag = sources.flags.find(setting.name); flag != sources.flags.end())
    return {Authority::flag, {flag->second, setting.flag()}};
  if (const auto text = environment_variable(variable))
    return {Authority::environment, {*text, "the environment variable " + variable}};
  if (const std::string text = cache_value(sources.cache, variable); !text.empty())
    return {Authority::cache, {text, "the cache variable " + variable}};
  if (keywords.first(setting.name)) {
    return {Authority::keyword,
            {join(keywords.all(setting.name), ","), fmt::format("cppbench_add's {}", setting.name)}};
  }
  if (const auto text =
          sources.project.first(fmt::format("{}:{}", benchmark.declared_name.value_or(""), setting.name)))
    return {Authority::variable, {*text, "the variable " + variable}};
  return {};
}

/// Where the limits cross, the one that was set with more authority moves the other.
void reconcile_run_limits(const FoundValue& lowest, const FoundValue& highest, RunPlan& plan) {
  if (plan.min_runs <= plan.max_runs) return;
  if (lowest.authority == highest.authority)
    lowest.value.reject(fmt::format("at most MAX_RUNS, which is {}", plan.max_runs));
  if (highest.authority > lowest.authority) {
    plan.min_runs = plan.max_runs;
  } else {
    plan.max_runs = plan.min_runs;
  }
}

void apply_settings(const Manifest& keywords, const SettingSources& sources, Benchmark& benchmark) {
  std::map<std::string_view, FoundValue> found;
  for (const Setting& setting : all_settings()) {
    const FoundValue& given = found[setting.name] = strongest_value(setting, benchmark, keywords, sources);
    if (given.authority != Authority::none) setting.apply(given.value, benchmark);
  }
  reconcile_run_limits(found.at("MIN_RUNS"), found.at("MAX_RUNS"), benchmark.runs);
  if (benchmark.gate.baseline_revision) benchmark.gate.compare_target.reset();
}

fs::path given_path(const Manifest& keywords, const std::string& path) {
  if (path.starts_with("$<TARGET_FILE")) return path;
  return tidy(fs::path(keywords.first("directory").value_or("")) / path);
}

Invocation read_invocation(const Manifest& keywords) {
  Invocation invocation;
  invocation.arguments = keywords.all("ARGS");
  invocation.environment = keywords.all("ENVIRONMENT");
  invocation.setup = keywords.all("SETUP");
  invocation.load = keywords.all("LOAD");
  invocation.ready = keywords.first("READY").value_or("");
  invocation.launcher = keywords.all("LAUNCHER");
  invocation.working_directory = given_path(keywords, keywords.first("WORKING_DIRECTORY").value_or("."));
  if (const auto path = keywords.first("INPUT_FILE")) invocation.input_file = given_path(keywords, *path);
  for (const std::string& path : keywords.all("DATA")) {
    if (!path.empty()) invocation.data.push_back(given_path(keywords, path));
  }
  return invocation;
}

}  // namespace

Benchmark read_benchmark(const std::string& name, const Manifest& keywords, const SettingSources& sources) {
  Benchmark benchmark{.name = name, .declared_name = name};
  benchmark.target = keywords.first("target").value_or(name);
  benchmark.directory = given_path(keywords, ".");
  benchmark.invocation = read_invocation(keywords);
  for (const std::string& parameter : keywords.all("PARAMETER"))
    benchmark.parameters.push_back({parameter, keywords.all("PARAMETER:" + parameter)});
  for (const std::string& metric : keywords.all("METRIC")) {
    benchmark.metrics.push_back(
        {metric, keywords.first("METRIC:" + metric).value_or(""), keywords.has("HIGHER_IS_BETTER", metric)});
  }
  benchmark.gate.compare_target = keywords.first("COMPARE");
  benchmark.app = keywords.first("APP");
  benchmark.uncounted = read_exclusions(keywords);
  benchmark.used_targets = keywords.all("uses");
  apply_settings(keywords, sources, benchmark);
  return benchmark;
}

Benchmark read_plain_executable(const std::string& target, const SettingSources& sources) {
  Benchmark benchmark{.name = target, .target = target, .directory = fs::current_path()};
  benchmark.invocation.working_directory = benchmark.directory;
  apply_settings({}, sources, benchmark);
  return benchmark;
}

Exclusions read_exclusions(const Manifest& keywords) {
  Exclusions exclusions{.targets = keywords.all("EXCLUDE_TARGETS")};
  for (const std::string& path : keywords.all("EXCLUDE_PATHS"))
    exclusions.paths.push_back(given_path(keywords, path));
  return exclusions;
}

void reject_misspelt_environment() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (const auto meant = misspelt_setting(name); meant && environment_variable(name))
      fail("the environment variable {} is no setting. Did you mean {}?", name, *meant);
  }
}

void reject_misspelt_cache(const Cache& cache) {
  for (const auto& [name, entry] : cache) {
    if (const auto meant = misspelt_setting(name); meant && !entry.value.empty()) {
      fail("the cache variable {0} is no setting. Did you mean {1}? The option -D{0}= clears it.", name,
           *meant);
    }
  }
}

}  // namespace cppbench::project
