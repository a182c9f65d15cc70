#pragma once

#include <string>
#include <vector>

#include "agent/watcher.h"
#include "format/message.h"

/// Each host counts CLOCK_MONOTONIC from its own start. A rank on another host than the first agent's asks
/// that agent for the time over UDP, and the answer was given at some moment of the round trip.
namespace cppbench::agent {

/// Tells the time to those who know its secret, which is in the job's private folder.
class ClockServer final : public Watcher {
 public:
  ClockServer();

  /// What read_servers_clock() needs.
  format::Message description() const;

  void add_descriptors(std::vector<pollfd>& descriptors) const override;
  Nanoseconds collect() override;

 private:
  Descriptor socket_;  // closed if the system gave none
  std::string secret_;
};

/// Equal for two processes that read the same clock.
std::string clock_identity();

/// A moment on both clocks: `own_ns`, `common_ns`, and the `round_trip_ns` that it is uncertain by. If the
/// server does not answer, the hosts' times of day stand in, and there is no round trip.
format::Message read_servers_clock(const format::Message& server);

}  // namespace cppbench::agent
