#include "device/remote/shell.h"

#include <utility>

#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr std::string_view kEndMarker = "cppbench-script-ended ";
constexpr std::chrono::seconds kPatienceAtExit{10};

}  // namespace

Shell::Shell(std::unique_ptr<Transport> transport)
    : transport_(std::move(transport)), process_(transport_->shell_command()) {
  // What the login prints comes with the first answer.
  try_run("true");
}

Shell::~Shell() {
  process_.write("exit\n");
  try {
    while (process_.read_line(kPatienceAtExit)) {
    }
  } catch (const Interrupted&) {
    return;  // The end of the command ends the shell's input, and it runs its trap then.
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
    // An interrupt may have left the answer to an earlier script unread.
    if (line->starts_with(kEndMarker)) {
      output.clear();
    } else {
      output.append(*line).push_back('\n');
    }
  }
  const bool had_answered = scripts_sent_ > 1;
  // Its reason may still be on the way. Later on, other sessions could keep it running.
  if (!had_answered && process_.output_ended()) process_.wait();
  throw Error(transport_->explain({.had_answered = had_answered,
                                   .has_ended = process_.output_ended(),
                                   .output = output,
                                   .errors = process_.errors()}));
}

std::string Shell::run(std::string_view script, std::string_view purpose, std::chrono::seconds patience) {
  CommandResult result = try_run(script, patience);
  if (result.status != 0) {
    fail("cannot {} on {}:\n{}", purpose, printable(transport_->name()),
         printable_lines(last_lines(result.output, 20)));
  }
  return std::move(result.output);
}

}  // namespace cppbench::device
