#pragma once

#include <poll.h>
#include <sys/resource.h>

#include <initializer_list>
#include <optional>
#include <vector>

#include "agent/conversation.h"

namespace cppbench::agent {

/// Follows a program while it runs.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// Whether the process must wait, before its exec, until run_started() has returned.
  virtual bool holds_process() const { return false; }

  /// The setup command or a server's client, whose work is none of the program's.
  virtual void stranger_started(pid_t /*pid*/) {}
  /// The setup command is done, and the program is about to start.
  virtual void run_starting() {}
  virtual void run_started(pid_t /*pid*/) {}
  /// A server begins or ceases to be measured.
  virtual void load_changed(bool /*is_on*/, Nanoseconds /*time*/) {}

  /// Descriptors that call for collect() when they are readable.
  virtual void add_descriptors(std::vector<pollfd>& /*descriptors*/) const {}
  /// Does what is due, and says when more will be.
  virtual Nanoseconds collect() { return kNever; }
  /// A child or a traced thread has stopped or ended.
  virtual void task_changed(pid_t /*tid*/, int /*status*/) {}

  /// Every process of the run is gone.
  virtual void run_ended() {}
};

using Watchers = std::vector<Watcher*>;

struct ProcessEnd {
  int status = 0;
  Nanoseconds time = 0;
  rusage usage{};
  pid_t pid = 0;
};

/// Lets the watchers collect, and sleeps until they, the deadline, a child or the descriptors want attention.
void collect_and_wait(Conversation& conversation, const Watchers& watchers, std::vector<pollfd>& descriptors,
                      Nanoseconds deadline);

/// Tells the watchers which tasks have changed. Stops at the end of an awaited process, and returns that.
std::optional<ProcessEnd> report_changes(const Watchers& watchers, std::initializer_list<pid_t> awaited);

}  // namespace cppbench::agent
