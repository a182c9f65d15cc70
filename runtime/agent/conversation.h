#pragma once

#include <poll.h>

#include <string>
#include <vector>

#include "agent/system.h"
#include "format/message.h"

namespace cppbench::agent {

/// The agent's end of format/message.h. All waiting goes through here, so that the end of stdin and a signal
/// are noticed at once: both throw Hangup.
class Conversation {
 public:
  Conversation();

  format::Message next_request();

  /// Replies are held back until flush(), so that the helper does not wake up during a run.
  void reply(const format::Message& message);
  void flush();

  /// Returns when a descriptor is ready, a child has changed, the helper has spoken or the deadline has come.
  void wait(std::vector<pollfd>& descriptors, Nanoseconds deadline);

  bool stop_requested() const;

 private:
  void read_signals();
  void read_input();

  Descriptor signals_;
  std::string input_;
  std::string output_;
};

}  // namespace cppbench::agent
