#pragma once

#include <functional>
#include <optional>

#include "agent/run.h"
#include "agent/server/family.h"
#include "agent/server/ready_line.h"

namespace cppbench::agent {

/// Takes a server through one run: it becomes ready, is measured while its client runs, and is ended.
/// To the probe and to the recording, the load is a region that is opened and closed from outside.
class ServedRun {
 public:
  struct Parts {
    Conversation& conversation;
    Spawner& spawner;
    const Spawner::Request& request;  // that started the server
    const ControlFile& control;
    const Watchers& watchers;
    OutputPipe& output;
    OutputPipe& errors;
  };
  /// `strangers` are children of ours that the server did not start.
  ServedRun(const Parts& parts, pid_t server, std::vector<pid_t> strangers);

  /// Processes may be left afterwards.
  Run run() &&;

 private:
  using Verdict = std::optional<format::Message>;  // a failure, if there is one

  Verdict become_ready();
  Verdict bear_load();
  Verdict shut_down();

  bool await_readiness();

  void set_load(bool is_on, Nanoseconds time);
  void account(const FamilyUsage& before, const ProcessEnd& client);
  format::Message early_end(std::string_view stage) const;
  void name_taken_port(format::Message& failure) const;

  /// Serves the watchers until the condition holds, and asks again after each `interval` at the latest.
  /// False if the deadline came first.
  bool wait_until(Nanoseconds deadline, Nanoseconds interval, const std::function<bool()>& condition);
  Family family() const { return family_without(strangers_); }

  Parts parts_;
  const Program& program_;
  pid_t server_;
  std::vector<pid_t> strangers_;
  OutputPipe client_output_;
  OutputPipe client_errors_;
  pid_t client_ = 0;
  std::optional<ProcessEnd> server_end_;
  std::optional<ProcessEnd> client_end_;
  bool ever_rests_ = false;  // a server that polls does not
  bool peak_is_incomplete_ = false;
  Run run_;
};

}  // namespace cppbench::agent
