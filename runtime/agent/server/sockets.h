#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agent/server/family.h"

namespace cppbench::agent {

/// A socket of this machine that has an address of its own.
struct Socket {
  enum class State : std::uint8_t { listening, connected, closing };

  State state;
  std::uint64_t inode;
  std::string address;  // a port's number, or the path of a Unix socket
};

/// The TCP sockets, the UDP sockets that have no peer, and the Unix sockets that listen.
std::vector<Socket> all_sockets();

/// The addresses on which these processes listen.
std::vector<std::string> listening_addresses(const Family& family);

}  // namespace cppbench::agent
