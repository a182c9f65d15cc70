#include "device/android/shell.h"

#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr std::string_view kEndMarker = "cppbench-script-ended ";
constexpr std::string_view kTerminalMarker = "cppbench-got-a-terminal";
constexpr std::chrono::seconds kPatienceAtExit{10};

}  // namespace

Shell::Shell(Adb adb)
    : adb_(std::move(adb)),
      process_(adb_.command({"shell", fmt::format("[ -t 0 ] || exec sh; echo; echo {}", kTerminalMarker)})) {}

Shell::~Shell() {
  process_.write("exit\n");
  try {
    while (process_.read_line(kPatienceAtExit)) {
    }
  } catch (const Interrupted&) {
    return;  // The end of adb ends the shell's input, and it runs its trap then.
  }
}

CommandResult Shell::try_run(std::string_view script, std::chrono::seconds patience) {
  const std::string marker = fmt::format("{}{} ", kEndMarker, ++scripts_sent_);
  process_.write(fmt::format("{{ {}\n}} </dev/null 2>&1; ended=$?; echo; echo {}$ended\n", script, marker));
  std::string output;
  while (const auto line = process_.read_line(patience)) {
    if (line->starts_with(marker)) {
      if (!output.empty()) output.pop_back();
      return {parse_number<int>(line->substr(marker.size())).value_or(-1), std::move(output), {}};
    }
    if (line->ends_with(kTerminalMarker)) {
      fail("the adb of {} passes no raw bytes. Use a device with Android 7 or later, and a current adb.",
           adb_.serial);
    }
    // An interrupt may have left the answer to an earlier script unread.
    if (line->starts_with(kEndMarker)) {
      output.clear();
    } else {
      output.append(*line).push_back('\n');
    }
  }
  fail_as_lost();
}

std::string Shell::run(std::string_view script, std::string_view purpose, std::chrono::seconds patience) {
  CommandResult result = try_run(script, patience);
  if (result.status != 0) fail("cannot {} on {}:\n{}", purpose, adb_.serial, last_lines(result.output, 20));
  return std::move(result.output);
}

void Shell::fail_as_lost() {
  const std::string_view words = trim(process_.errors());
  fail("the Android device {} {}{}. Check its cable or network and `cppbench devices`, and run again.",
       adb_.serial, process_.output_ended() ? "was disconnected" : "stopped answering",
       words.empty() ? "" : " (" + std::string(trim(last_lines(words, 1))) + ")");
}

}  // namespace cppbench::device
