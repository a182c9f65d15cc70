#include "device/hardware.h"

#include <gmock/gmock.h>

#include "device/android/facts.h"
#include "support/error.h"

namespace cppbench::device {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

std::string core_file(int core, const std::string& name) {
  return "/sys/devices/system/cpu/cpu" + std::to_string(core) + '/' + name;
}

/// Two little cores and two big ones, at rest.
Readings cool_phone() {
  Readings readings{{"/sys/class/thermal/thermal_zone0/type", "battery"},
                    {"/sys/class/thermal/thermal_zone0/temp", "90000"},
                    {"/sys/class/thermal/thermal_zone1/type", "cpu-1-0-usr"},
                    {"/sys/class/thermal/thermal_zone1/temp", "41500"},
                    {"/sys/class/thermal/cooling_device0/type", "Fan"},
                    {"/sys/class/thermal/cooling_device0/cur_state", "3"},
                    {"/sys/class/thermal/cooling_device1/type", "thermal-cpufreq-0"},
                    {"/sys/class/thermal/cooling_device1/cur_state", "0"}};
  for (int core = 0; core < 4; ++core) {
    const std::string highest = core < 2 ? "1800000" : "2800000";
    readings[core_file(core, "cpufreq/cpuinfo_max_freq")] = highest;
    readings[core_file(core, "cpufreq/scaling_max_freq")] = highest;
    readings[core_file(core, "cpufreq/scaling_cur_freq")] = "300000";
    readings[core_file(core, "thermal_throttle/core_throttle_count")] = "7";
  }
  return readings;
}

Machine described(const std::vector<int>& cores, const Readings& before, const Readings& after) {
  Machine machine;
  describe_hardware(cores, before, after, machine);
  return machine;
}

TEST(Hardware, ReportsTheCoresUsedAndTheProcessorsTemperature) {
  const Machine machine = described({2, 3}, cool_phone(), cool_phone());
  ASSERT_EQ(machine.cores.size(), 2U);
  EXPECT_EQ(machine.cores[0].number, 2);
  EXPECT_EQ(machine.cores[0].frequency_khz, 300000);
  EXPECT_EQ(machine.cores[0].max_frequency_khz, 2800000);
  EXPECT_EQ(machine.temperature_celsius, 41.5);
  EXPECT_FALSE(machine.throttled);
  EXPECT_THAT(machine.warnings, IsEmpty());
}

TEST(Hardware, WhatCannotBeReadIsAbsent) {
  const Machine machine = described({0}, {}, {{core_file(0, "cpufreq/scaling_cur_freq"), "<unknown>"}});
  EXPECT_EQ(machine.cores.at(0).frequency_khz, std::nullopt);
  EXPECT_EQ(machine.temperature_celsius, std::nullopt);
  EXPECT_FALSE(machine.throttled);
}

TEST(Hardware, EachSignOfThrottlingIsFlagged) {
  for (const auto& [file, value] : Readings{{core_file(3, "cpufreq/scaling_max_freq"), "2000000"},
                                            {core_file(3, "thermal_throttle/core_throttle_count"), "8"},
                                            {"/sys/class/thermal/cooling_device1/cur_state", "2"}}) {
    Readings after = cool_phone();
    after[file] = value;
    EXPECT_TRUE(described({2, 3}, cool_phone(), after).throttled) << file;
  }
}

TEST(Hardware, ASteadyLimitIsAWarningAndAnotherCoresLimitIsNone) {
  Readings limited = cool_phone();
  limited[core_file(3, "cpufreq/scaling_max_freq")] = "1400000";
  EXPECT_FALSE(described({3}, limited, limited).throttled);
  EXPECT_THAT(texts_of(described({3}, limited, limited).warnings),
              ElementsAre(HasSubstr("1400 of its 2800 MHz")));
  EXPECT_THAT(texts_of(described({2}, cool_phone(), limited).warnings), IsEmpty());
}

TEST(Hardware, UnequalCoresGetTheSettingThatPinsToTheFastest) {
  EXPECT_THAT(texts_of(described({0, 1, 2, 3}, cool_phone(), cool_phone()).warnings),
              ElementsAre(HasSubstr("CPPBENCH_CORES=2,3 ")));
}

TEST(Hardware, CoreLists) {
  EXPECT_THAT(parse_core_list("\t0-2,6\n"), ElementsAre(0, 1, 2, 6));
  EXPECT_THAT(parse_core_list("cat: no such file,,0-2147483647"), IsEmpty());
  EXPECT_THAT(usable_cores({}, {0, 1}), ElementsAre(0, 1));
  EXPECT_THAT([] { usable_cores({1, 5}, {0, 1}); }, ThrowsMessage<Error>(HasSubstr("core 5")));
}

TEST(Hardware, AndroidsThermalReportGivesTheCurrentProcessorTemperature) {
  const ThermalReport report = parse_thermal_report(
      "IsStatusOverride: false\nThermal Status: 2\nCached temperatures:\n"
      "\tTemperature{mValue=95.0, mType=0, mName=CPU0, mStatus=3}\nHAL Ready: true\n"
      "Current temperatures from HAL:\n\tTemperature{mValue=70.0, mType=2, mName=battery, mStatus=0}\n"
      "\tTemperature{mValue=61.5, mType=0, mName=CPU0, mStatus=0}\n"
      "\tTemperature{mValue=NaN, mType=0, mName=CPU1, mStatus=0}\nCurrent cooling devices from HAL:\n");
  EXPECT_EQ(report.status, 2);
  EXPECT_EQ(report.processor_celsius, 61.5);
  EXPECT_EQ(parse_thermal_report("sh: dumpsys: inaccessible or not found").processor_celsius, std::nullopt);
}

}  // namespace
}  // namespace cppbench::device
