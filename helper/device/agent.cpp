#include "device/agent.h"

#include "device/agent_messages.h"
#include "device/ranks.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench::device {

std::vector<RecordedPart> Recorded::parts(bool with_unmeasured) const {
  if (runs.empty() || !runs.front().is_launched) return {{folder}};
  std::vector<RecordedPart> found;
  for (std::size_t launch = 0; launch < runs.size(); ++launch) {
    const std::vector<Rank>& ranks = runs[launch].ranks;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      if (!ranks[rank].has_replied || (!with_unmeasured && ranks[rank].narrowed != runs[launch].narrowed))
        continue;
      found.push_back({folder / std::to_string(launch) / std::to_string(rank),
                       ranks.size() > 1 ? std::optional(rank) : std::nullopt});
    }
  }
  if (found.empty()) fail("{}", runs.back().failure.value_or("no rank has left a recording"));
  return found;
}

struct Agent::State {
  explicit State(Device& device) : device(device), process(device.agent_command()) {}

  void send(const format::Message& request) {
    if (!process.write(request.line())) fail_as_gone();
  }

  format::Message receive() {
    while (const std::optional<std::string> line = process.read_line()) {
      if (!line->starts_with(format::kReplyMark)) {
        stray_output += *line + '\n';
      } else if (auto reply = format::Message::parse(std::string_view(*line).substr(1))) {
        return std::move(*reply);
      }
    }
    fail_as_gone();
  }

  /// adb reports success when a device drops, so only the end marker proves that a request was served.
  void receive_runs(std::vector<RunResult>& runs) {
    std::optional<std::string> error;
    for (format::Message reply = receive(); reply.verb() != "end"; reply = receive()) {
      if (reply.verb() == "run")
        runs.push_back(reply.has("launched") ? run_from_launch(reply) : run_from_message(reply));
      if (reply.verb() == "error") error = reply.text("text");
    }
    if (error) fail("{}", printable_lines(*error));
  }

  [[noreturn]] void fail_as_gone() {
    const int status = process.wait();
    device.check_connection();
    fail("the agent ended unexpectedly, with status {}\n{}", status,
         printable_lines(last_lines(stray_output + process.errors(), 20)));
  }

  /// One folder serves every request, so that its name gives all runs an environment of one size.
  fs::path folder() { return device.scratch() / "recording"; }

  Device& device;
  Process process;
  std::string stray_output;
  ProgramId programs = 0;
};

Agent::Agent(Device& device) : state_(std::make_unique<State>(device)) {
  const std::int64_t version = state_->receive().number("version");
  if (version != format::kConversationVersion) {
    fail(
        "the agent speaks version {} and this helper version {}. Remove the build tree's cppbench folder, so "
        "that both are built again.",
        version, format::kConversationVersion);
  }
}

Agent::~Agent() = default;

ProgramId Agent::define(const Launch& launch) {
  state_->send(launch.invocation.launcher.empty() ? define_message(launch) : define_launcher_message(launch));
  return state_->programs++;
}

std::vector<RunResult> Agent::time(std::span<const ProgramId> order,
                                   std::span<const std::string> case_orders) {
  state_->send(format::Message("time")
                   .add("folder", state_->folder().native())
                   .add("count", "cycles")
                   .add("count", "instructions")
                   .add_each("program", order)
                   .add_each("orders", case_orders));
  std::vector<RunResult> runs;
  state_->receive_runs(runs);
  return runs;
}

Recorded Agent::record(ProgramId program, const RecordRequest& request) {
  state_->send(record_message(program, request).add("folder", state_->folder().native()));
  Recorded recorded;
  state_->receive_runs(recorded.runs);
  if (recorded.runs.empty()) fail("the agent was stopped before it had recorded a run");
  recorded.folder = state_->device.fetch(state_->folder());
  return recorded;
}

Recorded Agent::observe(const ObserveRequest& request) {
  format::Message message = observe_message(request).add("folder", state_->folder().native());
  if (request.command) message.add("program", define(*request.command));
  state_->send(message);
  Recorded recorded;
  try {
    state_->receive_runs(recorded.runs);
  } catch (const Interrupted&) {
    // A second Ctrl-C gives up.
    clear_interrupt();
    state_->send(format::Message("stop"));
    state_->receive_runs(recorded.runs);
  }
  recorded.folder = state_->device.fetch(state_->folder());
  return recorded;
}

}  // namespace cppbench::device
