#include "agent/ranks/clock.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <optional>

#include "agent/procfs.h"

namespace cppbench::agent {
namespace {

/// A question, and with the server's time filled in its answer.
struct ClockDatagram {
  char secret[16];
  Nanoseconds asked;
  Nanoseconds answered;
};

struct RoundTrip {
  ClockDatagram datagram;
  Nanoseconds length;
  sockaddr_in server;
};

Descriptor datagram_socket() {
  return Descriptor(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

std::string boot_id() { return read_text("/proc/sys/kernel/random/boot_id"); }

Nanoseconds time_of_day_at_zero() { return now_ns(CLOCK_REALTIME) - now_ns(); }

std::vector<in_addr_t> addresses_of_host(int any_socket) {
  std::array<ifreq, 64> interfaces{};
  ifconf list{};
  list.ifc_len = sizeof interfaces;
  list.ifc_req = interfaces.data();
  std::vector<in_addr_t> addresses;
  if (ioctl(any_socket, SIOCGIFCONF, &list) != 0) return addresses;
  for (std::size_t index = 0; index < list.ifc_len / sizeof(ifreq); ++index) {
    sockaddr_in address{};
    std::memcpy(&address, &interfaces[index].ifr_addr, sizeof address);
    addresses.push_back(address.sin_addr.s_addr);
  }
  return addresses;
}

std::vector<sockaddr_in> places_of(const format::Message& server) {
  std::vector<sockaddr_in> places;
  for (const std::string& address : server.texts("address")) {
    sockaddr_in place{};
    place.sin_family = AF_INET;
    place.sin_port = htons(static_cast<std::uint16_t>(server.number("port")));
    place.sin_addr.s_addr = htonl(static_cast<std::uint32_t>(leading_number(address)));
    const bool is_loopback = leading_number(address) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (!is_loopback || server.text("boot") == boot_id()) places.push_back(place);
  }
  return places;
}

/// Asks at all the places, and takes the first answer.
std::optional<RoundTrip> ask_for_time(int socket, const std::vector<sockaddr_in>& places,
                                      const std::string& secret) {
  constexpr int kPatienceMs = 250;
  ClockDatagram question{};
  secret.copy(question.secret, sizeof question.secret);
  question.asked = now_ns();
  for (const sockaddr_in& place : places)
    sendto(socket, &question, sizeof question, 0, reinterpret_cast<const sockaddr*>(&place), sizeof place);
  for (pollfd readable{socket, POLLIN, 0}; poll(&readable, 1, kPatienceMs) > 0;) {
    RoundTrip trip{};
    socklen_t size = sizeof trip.server;
    const ssize_t received = recvfrom(socket, &trip.datagram, sizeof trip.datagram, 0,
                                      reinterpret_cast<sockaddr*>(&trip.server), &size);
    trip.length = now_ns() - question.asked;
    if (received == sizeof question &&
        std::memcmp(&trip.datagram, &question, offsetof(ClockDatagram, answered)) == 0)
      return trip;
  }
  return std::nullopt;
}

std::optional<RoundTrip> shortest_round_trip(const format::Message& server) {
  constexpr int kTrips = 32;
  constexpr int kMostUnanswered = 4;
  const Descriptor socket = datagram_socket();
  std::vector<sockaddr_in> places = places_of(server);
  std::optional<RoundTrip> shortest;
  for (int trips = 0, unanswered = 0; socket && trips < kTrips && unanswered < kMostUnanswered; ++trips) {
    const std::optional<RoundTrip> trip = ask_for_time(socket.get(), places, server.text("secret"));
    if (!trip) {
      ++unanswered;
    } else if (!shortest || trip->length < shortest->length) {
      shortest = trip;
      places = {trip->server};
    }
  }
  return shortest;
}

}  // namespace

ClockServer::ClockServer() : socket_(datagram_socket()), secret_(sizeof ClockDatagram::secret, '\0') {
  sockaddr_in anywhere{};
  anywhere.sin_family = AF_INET;
  const Descriptor random = open_or_fail("/dev/urandom", O_RDONLY);
  if (read(random.get(), secret_.data(), secret_.size()) != static_cast<ssize_t>(secret_.size()) ||
      bind(socket_.get(), reinterpret_cast<const sockaddr*>(&anywhere), sizeof anywhere) != 0)
    socket_ = {};
}

format::Message ClockServer::description() const {
  format::Message message("clock");
  message.add("identity", clock_identity()).add("boot", boot_id()).add("day_ns", time_of_day_at_zero());
  sockaddr_in bound{};
  socklen_t size = sizeof bound;
  if (getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&bound), &size) != 0) return message;
  message.add("port", ntohs(bound.sin_port)).add("secret", secret_);
  for (const in_addr_t address : addresses_of_host(socket_.get())) message.add("address", ntohl(address));
  return message;
}

void ClockServer::add_descriptors(std::vector<pollfd>& descriptors) const {
  if (socket_) descriptors.push_back({socket_.get(), POLLIN, 0});
}

Nanoseconds ClockServer::collect() {
  // A flood must not keep the agent from its other duties.
  constexpr int kMostAtOnce = 256;
  for (int count = 0; count < kMostAtOnce; ++count) {
    ClockDatagram datagram{};
    sockaddr_in asker{};
    socklen_t size = sizeof asker;
    auto* const from = reinterpret_cast<sockaddr*>(&asker);
    const ssize_t received = recvfrom(socket_.get(), &datagram, sizeof datagram, 0, from, &size);
    if (received < 0) break;
    if (received != sizeof datagram || std::string_view(datagram.secret, sizeof datagram.secret) != secret_)
      continue;
    datagram.answered = now_ns();
    sendto(socket_.get(), &datagram, sizeof datagram, 0, from, size);
  }
  return kNever;
}

std::string clock_identity() { return boot_id() + std::to_string(time_namespace_offset()); }

format::Message read_servers_clock(const format::Message& server) {
  format::Message reading("reading");
  if (const std::optional<RoundTrip> trip = shortest_round_trip(server)) {
    return reading.add("own_ns", trip->datagram.asked + trip->length / 2)
        .add("common_ns", trip->datagram.answered)
        .add("round_trip_ns", trip->length);
  }
  const Nanoseconds now = now_ns();
  return reading.add("own_ns", now).add("common_ns", now + time_of_day_at_zero() - server.number("day_ns"));
}

}  // namespace cppbench::agent
