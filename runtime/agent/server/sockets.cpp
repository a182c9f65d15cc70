#include "agent/server/sockets.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "agent/procfs.h"

namespace cppbench::agent {
namespace {

using SocketRow = std::array<std::string_view, 10>;

template <typename Take>
void for_each_socket_row(const char* table, Take take) {
  const std::string text = read_text(std::string("/proc/net/") + table);
  std::string_view rest = text;
  for (take_line(rest); !rest.empty();) {
    std::string_view line = take_line(rest);
    SocketRow row;
    std::generate(row.begin(), row.end(), [&] { return take_word(line); });
    take(row);
  }
}

std::set<std::uint64_t> socket_inodes(const Family& family) {
  constexpr std::string_view kPrefix = "socket:[";
  std::set<std::uint64_t> inodes;
  for (const pid_t pid : family) {
    for (const std::string& descriptor : list_folder(process_file(pid, "fd"))) {
      char target[64] = {};
      if (readlink(process_file(pid, "fd/" + descriptor).c_str(), target, sizeof target - 1) > 0 &&
          std::string_view(target).substr(0, kPrefix.size()) == kPrefix)
        inodes.insert(leading_number(target + kPrefix.size()));
    }
  }
  return inodes;
}

}  // namespace

// The columns and the states' numbers are those of proc_net(5) and the kernel's tcp_states.h.
std::vector<Socket> all_sockets() {
  std::vector<Socket> sockets;
  for (const char* table : {"tcp", "tcp6", "udp", "udp6"}) {
    const std::string_view listening = *table == 't' ? "0A" : "07";
    for_each_socket_row(table, [&](const SocketRow& row) {
      const std::uint64_t port = leading_number(row[1].substr(row[1].find(':') + 1), 16);
      const std::uint64_t inode = leading_number(row[9]);
      const Socket::State in_use = inode != 0 ? Socket::State::connected : Socket::State::closing;
      sockets.push_back({row[3] == listening ? Socket::State::listening : in_use, inode, std::to_string(port),
                         std::string(*table == 't' ? row[1] : "")});
    });
  }
  for_each_socket_row("unix", [&](const SocketRow& row) {
    if (row[3] == "00010000")
      sockets.push_back({Socket::State::listening, leading_number(row[6]), std::string(row[7])});
  });
  return sockets;
}

std::vector<std::string> listening_addresses(const Family& family) {
  std::vector<std::string> addresses;
  const std::set<std::uint64_t> inodes = socket_inodes(family);
  if (inodes.empty()) return addresses;
  for (Socket& socket : all_sockets()) {
    if (socket.state == Socket::State::listening && inodes.count(socket.inode) != 0)
      addresses.push_back(std::move(socket.address));
  }
  return addresses;
}

std::optional<std::string> port_shared_with_stranger(const Family& family) {
  // Listed first, a socket that the family opens meanwhile cannot pass for a stranger's.
  const std::vector<Socket> sockets = all_sockets();
  const std::set<std::uint64_t> inodes = socket_inodes(family);
  std::set<std::string> own, others;
  for (const Socket& socket : sockets) {
    if (socket.state != Socket::State::listening || socket.tcp_binding.empty()) continue;
    (inodes.count(socket.inode) != 0 ? own : others).insert(socket.tcp_binding);
    if (own.count(socket.tcp_binding) != 0 && others.count(socket.tcp_binding) != 0) return socket.address;
  }
  return std::nullopt;
}

}  // namespace cppbench::agent
