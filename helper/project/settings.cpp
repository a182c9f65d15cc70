#include "project/settings.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "project/paths.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr int kLargestSetting = 1'000'000;
constexpr int kLargestCore = 4095;

/// A value, and where it was set.
struct Setting {
  enum Rank : std::uint8_t { kKeyword, kCache, kEnvironment };

  std::string name;
  std::string value;
  Rank rank = kKeyword;

  [[noreturn]] void reject(std::string_view wanted) const {
    constexpr std::array kOrigins{"cppbench_add's ", "the cache variable CPPBENCH_",
                                  "the environment variable CPPBENCH_"};
    fail("{}{} must be {}, not \"{}\"", kOrigins[rank], name, wanted, value);
  }

  int whole_number(int lowest, int highest) const {
    const auto number = parse_number<int>(value);
    if (!number || *number < lowest || *number > highest)
      reject(fmt::format("a whole number from {} to {}", lowest, highest));
    return *number;
  }

  /// The finite number in front of `unit`.
  std::optional<double> amount(std::string_view unit) const {
    if (!value.ends_with(unit)) return std::nullopt;
    const auto number =
        parse_number<double>(trim(std::string_view(value).substr(0, value.size() - unit.size())));
    return number && std::isfinite(*number) ? number : std::nullopt;
  }

  double seconds() const {
    const double number = amount("").value_or(0);
    if (number <= 0 || number > kLargestSetting)
      reject(fmt::format("a number of seconds above 0, up to {}", kLargestSetting));
    return number;
  }

  double percentage(bool may_be_zero) const {
    const double number = amount(value.ends_with('%') ? "%" : "").value_or(-1);
    if (number < 0 || (number == 0 && !may_be_zero))
      reject(may_be_zero ? "a percentage of 0 or more" : "a percentage above 0");
    return number;
  }

  double nanoseconds() const {
    constexpr std::array<std::pair<std::string_view, double>, 5> kUnits{
        {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}}};
    for (const auto& [unit, scale] : kUnits) {
      if (const double number = amount(unit).value_or(0); number > 0) return number * scale;
    }
    reject("a duration in ns, us, ms or s, such as 250ms");
  }

  /// The value's position among the choices.
  std::size_t choice(const std::vector<std::string>& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), value);
    if (found == choices.end()) reject("one of " + join(choices, ", "));
    return found - choices.begin();
  }

  /// Commas separate, and so do the semicolons of a CMake list.
  std::vector<std::string> items() const {
    std::string text = value;
    std::replace(text.begin(), text.end(), ';', ',');
    std::vector<std::string> parts = split(text, ',');
    for (std::string& part : parts) part = std::string(trim(part));
    return parts;
  }
};

class Settings {
 public:
  Settings(const Manifest& keywords, const Cache& cache) : keywords_(keywords), cache_(cache) {}

  std::optional<Setting> find(const std::string& name) const {
    if (auto value = environment_variable("CPPBENCH_" + name)) return {{name, *value, Setting::kEnvironment}};
    if (auto value = cache_value(cache_, "CPPBENCH_" + name); !value.empty())
      return {{name, value, Setting::kCache}};
    if (keywords_.first(name)) return {{name, join(keywords_.all(name), ","), Setting::kKeyword}};
    return std::nullopt;
  }

 private:
  const Manifest& keywords_;
  const Cache& cache_;
};

fs::path given_path(const Manifest& keywords, const std::string& path) {
  if (path.starts_with("$<TARGET_FILE")) return path;
  return tidy(fs::path(keywords.first("directory").value_or("")) / path);
}

Invocation read_invocation(const Manifest& keywords, const Settings& settings) {
  Invocation invocation;
  invocation.arguments = keywords.all("ARGS");
  invocation.environment = keywords.all("ENVIRONMENT");
  invocation.setup = keywords.all("SETUP");
  invocation.working_directory = given_path(keywords, keywords.first("WORKING_DIRECTORY").value_or("."));
  if (const auto path = keywords.first("INPUT_FILE")) invocation.input_file = given_path(keywords, *path);
  for (const std::string& path : keywords.all("DATA")) {
    if (!path.empty()) invocation.data.push_back(given_path(keywords, path));
  }
  if (const auto code = settings.find("EXPECT_EXIT")) invocation.expected_exit = code->whole_number(0, 255);
  if (const auto timeout = settings.find("TIMEOUT")) invocation.timeout_s = timeout->seconds();
  return invocation;
}

/// Where the limits cross, the one that was set with more authority moves the other.
void read_run_limits(const Settings& settings, RunPlan& plan) {
  const auto lowest = settings.find("MIN_RUNS");
  const auto highest = settings.find("MAX_RUNS");
  if (lowest) plan.min_runs = lowest->whole_number(1, kLargestSetting);
  if (highest) plan.max_runs = highest->whole_number(1, kLargestSetting);
  if (plan.min_runs <= plan.max_runs) return;
  if (lowest && highest && lowest->rank == highest->rank)
    lowest->reject(fmt::format("at most MAX_RUNS, which is {}", plan.max_runs));
  if (!lowest || (highest && highest->rank > lowest->rank)) {
    plan.min_runs = plan.max_runs;
  } else {
    plan.max_runs = plan.min_runs;
  }
}

RunPlan read_run_plan(const Settings& settings) {
  RunPlan plan;
  if (const auto warmups = settings.find("WARMUP")) plan.warmups = warmups->whole_number(0, kLargestSetting);
  if (const auto runs = settings.find("RUNS")) plan.fixed_runs = runs->whole_number(1, kLargestSetting);
  if (const auto precision = settings.find("PRECISION"))
    plan.precision_percent = precision->percentage(false);
  if (const auto time = settings.find("MAX_TIME")) plan.max_time_s = time->seconds();
  read_run_limits(settings, plan);
  return plan;
}

Gate read_gate(const Manifest& keywords, const Settings& settings) {
  Gate gate;
  if (const auto revision = settings.find("BASELINE")) {
    if (revision->value.starts_with('-')) revision->reject("a git revision");
    gate.baseline_revision = revision->value;
  } else {
    gate.compare_target = keywords.first("COMPARE");
  }
  if (const auto limit = settings.find("MAX_REGRESSION"))
    gate.max_regression_percent = limit->percentage(true);
  if (const auto budget = settings.find("MAX_MEDIAN")) gate.max_median_ns = budget->nanoseconds();
  return gate;
}

void read_passes(const Setting& passes, ProfilePlan& plan) {
  plan.samples = plan.counts = plan.syscalls = plan.timeline = false;
  const std::array<std::pair<std::string_view, bool*>, 4> switches{{{"samples", &plan.samples},
                                                                    {"counts", &plan.counts},
                                                                    {"syscalls", &plan.syscalls},
                                                                    {"timeline", &plan.timeline}}};
  for (const std::string& pass : passes.items()) {
    bool known = false;
    for (const auto& [name, enabled] : switches) {
      if (pass == name || pass == "all") *enabled = known = true;
    }
    if (!known) passes.reject("a list out of samples, counts, syscalls and timeline");
  }
}

ProfilePlan read_profile_plan(const Settings& settings) {
  ProfilePlan plan;
  if (const auto passes = settings.find("PASSES")) read_passes(*passes, plan);
  if (const auto sampler = settings.find("SAMPLER"))
    plan.sampler = static_cast<SamplerChoice>(sampler->choice({"auto", "perf", "timer"}));
  if (const auto event = settings.find("EVENT")) plan.event = event->value;
  if (const auto timeline = settings.find("TIMELINE"))
    plan.full_timeline = timeline->choice({"auto", "full"}) == 1;
  return plan;
}

std::vector<int> read_cores(const Setting& setting) {
  std::vector<int> cores;
  for (const std::string& item : setting.items()) {
    const std::size_t dash = item.find('-');
    const auto first = parse_number<int>(item.substr(0, dash));
    const auto last = dash == std::string::npos ? first : parse_number<int>(item.substr(dash + 1));
    if (!first || !last || *first > *last || *last > kLargestCore)
      setting.reject("a list of cores such as 0,4-7");
    for (int core = *first; core <= *last; ++core) cores.push_back(core);
  }
  std::sort(cores.begin(), cores.end());
  cores.erase(std::unique(cores.begin(), cores.end()), cores.end());
  return cores;
}

}  // namespace

Benchmark read_benchmark(const std::string& name, const Manifest& keywords, const Cache& cache) {
  const Settings settings(keywords, cache);
  Benchmark benchmark;
  benchmark.name = name;
  benchmark.target = keywords.first("target").value_or(name);
  benchmark.invocation = read_invocation(keywords, settings);
  benchmark.runs = read_run_plan(settings);
  benchmark.gate = read_gate(keywords, settings);
  benchmark.profile = read_profile_plan(settings);
  if (const auto runner = settings.find("RUNNER"))
    benchmark.runner = static_cast<Runner>(runner->choice({"auto", "local", "emulator", "adb"}));
  if (const auto cores = settings.find("CORES")) benchmark.cores = read_cores(*cores);
  benchmark.app = keywords.first("APP");
  benchmark.uncounted = read_exclusions(keywords);
  benchmark.used_targets = keywords.all("uses");
  return benchmark;
}

Exclusions read_exclusions(const Manifest& keywords) {
  Exclusions exclusions{.targets = keywords.all("EXCLUDE_TARGETS")};
  for (const std::string& path : keywords.all("EXCLUDE_PATHS"))
    exclusions.paths.push_back(given_path(keywords, path));
  return exclusions;
}

}  // namespace cppbench::project
