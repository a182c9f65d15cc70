#include "device/android/adb.h"

#include <gmock/gmock.h>

#include "device/android/facts.h"
#include "device/android/simpleperf.h"
#include "support/error.h"

namespace cppbench::device {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The serial of the chosen device, or why there is none.
std::string choice_among(const std::string& lines, const DeviceWish& wish = {}) {
  try {
    return choose_device(parse_device_list("* daemon started\nList of devices attached\n" + lines), wish)
        .serial;
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(DeviceChoice, IsTheOnlyOneOrTheOneAskedFor) {
  const std::string two = "emulator-5554\tdevice\r\nR58 (2)._adb-tls._tcp\tdevice\n\n";
  EXPECT_EQ(choice_among("R58M\tdevice\n"), "R58M");
  EXPECT_EQ(choice_among(two, {.serial = "R58 (2)._adb-tls._tcp"}), "R58 (2)._adb-tls._tcp");
  EXPECT_EQ(choice_among(two, {.resource = "id:emulator_5554,slots:1", .serial = "other"}), "emulator-5554");
}

TEST(DeviceChoice, EachRefusalHasItsRemedy) {
  EXPECT_THAT(choice_among(""), HasSubstr("USB debugging"));
  EXPECT_THAT(choice_among("a\tdevice\nb\toffline\n"),
              AllOf(HasSubstr("a, b (offline)"), HasSubstr("ANDROID_SERIAL=a")));
  EXPECT_THAT(choice_among("a\tdevice\n", {.serial = "b"}), HasSubstr("names b, which is not connected"));
  EXPECT_THAT(choice_among("a\tdevice\n", {.resource = "id:ab,slots:1"}), HasSubstr("--resource-spec-file"));
  EXPECT_THAT(choice_among("a\toffline\n"), HasSubstr("adb reconnect"));
  EXPECT_THAT(choice_among("a\tunauthorized\n"), HasSubstr("Allow USB debugging"));
  EXPECT_THAT(choice_among("a\tauthorizing\n"), HasSubstr("Wait"));
  EXPECT_THAT(choice_among("a\tno permissions (user in plugdev group); see [x]\n"), HasSubstr("udev"));
  EXPECT_THAT(choice_among("a\trecovery\n"), HasSubstr("Start Android"));
}

TEST(DeviceFit, NamesTheOptionThatMendsIt) {
  const AndroidFacts phone{
      .model = "Pixel", .release = "9", .api_level = 28, .abis = {"arm64-v8a", "armeabi-v7a"}};
  const auto fitting = [&](const std::string& abi, int level) {
    return [=] { check_fit(phone, {.android = project::AndroidToolchain{abi, level}}); };
  };
  EXPECT_NO_THROW(fitting("armeabi-v7a", 28)());
  EXPECT_THAT(fitting("x86_64", 23), ThrowsMessage<Error>(HasSubstr("-DANDROID_ABI=arm64-v8a")));
  EXPECT_THAT(fitting("arm64-v8a", 29), ThrowsMessage<Error>(HasSubstr("-DANDROID_PLATFORM=android-28")));
  EXPECT_NO_THROW(check_fit(phone, {.processor = "armv7l"}));
  EXPECT_THAT([&] { check_fit(phone, {.processor = "x86_64"}); }, ThrowsMessage<Error>(HasSubstr("NDK")));
}

TEST(SimpleperfOptions, TheUsersReplaceOurs) {
  EXPECT_THAT(simpleperf_options({.target = {"--app", "a.b"}, .duration_s = 1.5}),
              ElementsAre("--app", "a.b", "-e", "cpu-clock:u", "-g", "--duration", "1.5"));
  EXPECT_THAT(simpleperf_options({.event = "cycles"}), ElementsAre("-e", "cpu-cycles:u", "-g"));
  EXPECT_THAT(simpleperf_options({.command = {"ls"}, .options = {"--call-graph", "fp", "-e", "cpu-cycles"}}),
              ElementsAre("--call-graph", "fp", "-e", "cpu-cycles", "ls"));
  EXPECT_THROW(simpleperf_options({.options = {"-o", "x"}}), Error);
}

}  // namespace
}  // namespace cppbench::device
