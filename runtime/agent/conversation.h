#pragma once

#include <poll.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "agent/system.h"
#include "format/message.h"

namespace cppbench::agent {

/// The agent's end of format/message.h. All waiting goes through here, so that the end of stdin and a signal
/// are noticed at once: both throw Hangup.
class Conversation {
 public:
  /// Under a launcher there is no helper to talk to, and a signal is a request to stop.
  enum class Partner : std::uint8_t { helper, launcher };

  explicit Conversation(Partner partner = Partner::helper);

  format::Message next_request();

  /// Replies are held back until flush(), so that the helper does not wake up during a run.
  void reply(const format::Message& message);
  void flush();
  /// In place of flush().
  std::vector<format::Message> take_replies() { return std::exchange(replies_, {}); }

  /// Returns when a descriptor is ready, a child has changed, the helper has spoken or the deadline has come.
  void wait(std::vector<pollfd>& descriptors, Nanoseconds deadline);

  bool stop_requested() const;

 private:
  void read_signals();
  void read_input();

  Partner partner_;
  Descriptor signals_;
  std::string input_;
  std::vector<format::Message> replies_;
};

}  // namespace cppbench::agent
