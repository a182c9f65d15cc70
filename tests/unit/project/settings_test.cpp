#include "project/settings.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "project/settings_table.h"
#include "support/error.h"

namespace cppbench::project {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SettingsTest : public testing::Test {
 protected:
  void SetUp() override { keywords.add("directory", "/project"); }
  void TearDown() override { unsetenv("CPPBENCH_RUNS"); }

  Benchmark read() const { return read_benchmark("foo", keywords, {flags, cache, project}); }

  std::string refusal(const std::string& name, const std::string& value) const {
    try {
      read_benchmark("foo", keywords, {flags, {{"CPPBENCH_" + name, {"STRING", value}}}, project});
      return "accepted";
    } catch (const Error& error) {
      return error.what();
    }
  }

  Manifest keywords;
  SettingFlags flags;
  Cache cache;
  Manifest project;
};

TEST_F(SettingsTest, EachSourceBeatsThoseBeforeIt) {
  EXPECT_EQ(read().runs.fixed_runs, std::nullopt);
  project.add("bar:RUNS", "1");
  project.add("foo:RUNS", "2");
  EXPECT_EQ(read().runs.fixed_runs, 2);
  keywords.add("RUNS", "3");
  EXPECT_EQ(read().runs.fixed_runs, 3);
  cache["CPPBENCH_RUNS"].value = "4";
  EXPECT_EQ(read().runs.fixed_runs, 4);
  setenv("CPPBENCH_RUNS", "", 1);
  EXPECT_EQ(read().runs.fixed_runs, 4);
  setenv("CPPBENCH_RUNS", "5", 1);
  EXPECT_EQ(read().runs.fixed_runs, 5);
  flags["RUNS"] = "6";
  EXPECT_EQ(read().runs.fixed_runs, 6);
}

// The row of MAX_TIME has the whole plan, since giving it also ends the overtime.
bool operator==(const RunPlan& a, const RunPlan& b) { return a.max_time_s == b.max_time_s; }

TEST_F(SettingsTest, TheTablesDefaultsAreTheMembers) {
  Benchmark from_table;
  for (const Setting& setting : all_settings()) {
    if (!setting.fallback.empty()) setting.apply({std::string(setting.fallback)}, from_table);
  }
  const Benchmark untouched;
#define SETTING(name, member, ...) EXPECT_TRUE(from_table.member == untouched.member) << #name;
#include "format/settings.def"
}

TEST_F(SettingsTest, ChoicesStandInTheOrderOfTheirEnums) {
  flags = {{"HARNESS", "google-benchmark"}, {"RUNNER", "adb"}, {"SAMPLER", "timer"}, {"TIMELINE", "full"}};
  const Benchmark benchmark = read();
  EXPECT_EQ(benchmark.cases.harness, Harness::google_benchmark);
  EXPECT_EQ(benchmark.runner, Runner::adb);
  EXPECT_EQ(benchmark.profile.sampler, SamplerChoice::timer);
  EXPECT_EQ(benchmark.profile.timeline, TimelineDetail::full);
}

TEST_F(SettingsTest, ANameCloseToASettingsIsMisspelt) {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"CPPBENCH_BASLINE", "BASELINE"}, {"CPPBENCH_BASLIN", "BASELINE"},  {"CPPBENCH_RUSN", "RUNS"},
      {"CPPBENCH_MAXTIME", "MAX_TIME"}, {"cppbench_runs", "RUNS"},        {"CPP_BENCH_WARMUP", "WARMUP"},
      {"CPPBENCH_SAMPLE", "SAMPLER"},   {"CPPBENCH_MAX_RUN", "MAX_RUNS"}, {"CPPBENCH_MIN_RUN", "MIN_RUNS"}};
  for (const auto& [name, meant] : slips) EXPECT_EQ(misspelt_setting(name), "CPPBENCH_" + meant) << name;
  for (const char* name : {"CPPBENCH_RUNS", "CPPBENCH_HELPER", "CPPBENCH_TEST_TOOLS", "CPPBENCH_PADDING",
                           "CPPBENCH_PROBE", "CPPBENCH_HOST_CXX", "CPPBENCH_VERSION", "CPPBENCH_TIMED",
                           "CPPBENCH_EXAMPLES", "CppBench_DIR", "CppBench_ROOT", "CPPBENCH_", "RUNS"})
    EXPECT_EQ(misspelt_setting(name), std::nullopt) << name;
}

TEST_F(SettingsTest, ABadValueIsNamedWithItsOrigin) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"RUNS", "0"},         {"RUNS", "3.5"},         {"RUNS", "99999999999"},   {"WARMUP", "-1"},
      {"TIMEOUT", "nan"},    {"MAX_TIME", "inf"},     {"PRECISION", "0"},        {"MAX_REGRESSION", "-5"},
      {"MAX_MEDIAN", "250"}, {"MAX_MEDIAN", "0ms"},   {"EXPECT_EXIT", "256"},    {"PASSES", "samples,cuonts"},
      {"SAMPLER", "fast"},   {"TIMELINE", "on"},      {"RUNNER", "rsh"},         {"CORES", "7-4"},
      {"CORES", "-1"},       {"CORES", "0-99999999"}, {"BASELINE", "--all"},     {"SHARD", "3/2"},
      {"SHARD", "0/2"},      {"SAMPLES", "0"},        {"ALLOW_PERF", "perhaps"}, {"MAX_EXPONENT", "1e999"},
      {"GATE", "time,,cpu"}};
  for (const auto& [name, value] : cases) {
    EXPECT_THAT(refusal(name, value), HasSubstr("the cache variable CPPBENCH_" + name));
    EXPECT_THAT(refusal(name, value), HasSubstr('"' + value + '"'));
  }
}

TEST_F(SettingsTest, UnitsAndLists) {
  keywords.add("MAX_MEDIAN", "1.5ms");
  keywords.add("PRECISION", "0.5%");
  keywords.add("CORES", "6,0-2,1");
  keywords.add("SHARD", "2/4");
  keywords.add("PASSES", "counts");
  keywords.add("PASSES", "timeline");
  const Benchmark benchmark = read();
  EXPECT_EQ(benchmark.gate.max_median_ns, 1.5e6);
  EXPECT_EQ(benchmark.runs.precision_percent, 0.5);
  EXPECT_THAT(benchmark.cores, ElementsAre(0, 1, 2, 6));
  EXPECT_THAT(benchmark.profile.passes, ElementsAre(format::Pass::counts, format::Pass::timeline));
  EXPECT_EQ(benchmark.cases.shard, (Shard{2, 4}));
}

TEST_F(SettingsTest, TheStrongerRunLimitMovesTheOther) {
  cache["CPPBENCH_MAX_RUNS"].value = "5";
  EXPECT_EQ(read().runs.min_runs, 5);
  keywords.add("MIN_RUNS", "50");
  EXPECT_EQ(read().runs.min_runs, 5);
  cache["CPPBENCH_MIN_RUNS"].value = "3000";
  EXPECT_THROW(read(), Error);
  cache.erase("CPPBENCH_MAX_RUNS");
  EXPECT_EQ(read().runs.max_runs, 3000);
}

TEST_F(SettingsTest, PathsStartAtTheCallingDirectory) {
  keywords.add("INPUT_FILE", "../in.txt");
  keywords.add("DATA", "/data/");
  const Invocation invocation = read().invocation;
  EXPECT_EQ(invocation.working_directory, "/project");
  EXPECT_EQ(invocation.input_file, "/in.txt");
  EXPECT_THAT(invocation.data, ElementsAre("/data"));
}

TEST_F(SettingsTest, ARevisionTakesThePlaceOfTheOtherTarget) {
  keywords.add("COMPARE", "old");
  EXPECT_EQ(read().gate.compare_target, "old");
  cache["CPPBENCH_BASELINE"].value = "HEAD~1";
  EXPECT_EQ(read().gate.compare_target, std::nullopt);
  EXPECT_EQ(read().gate.baseline_revision, "HEAD~1");
}

}  // namespace
}  // namespace cppbench::project
