#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "agent/server/family.h"

namespace cppbench::agent {

/// A socket of this machine that has an address of its own.
struct Socket {
  enum class State : std::uint8_t { listening, connected, closing };

  State state;
  std::uint64_t inode;
  std::string address;      // a port's number, or the path of a Unix socket
  std::string tcp_binding;  // the host's address with the port, as the kernel spells it
};

/// The TCP sockets, the UDP sockets that have no peer, and the Unix sockets that listen.
std::vector<Socket> all_sockets();

/// The addresses on which these processes listen.
std::vector<std::string> listening_addresses(const Family& family);

/// A TCP port on which these processes and another one listen. SO_REUSEPORT allows that, and the kernel then
/// divides the connections between them.
std::optional<std::string> port_shared_with_stranger(const Family& family);

}  // namespace cppbench::agent
