#include "agent/stand_ins.h"

#include <cerrno>
#include <cstdio>

#include "agent/system.h"

namespace cppbench::agent {

StandingIn::StandingIn(const std::vector<StandIn>& stand_ins) {
  const auto move = [&](const std::string& from, const std::string& to) {
    if (rename(from.c_str(), to.c_str()) != 0 && errno != ENOENT) {
      const int cause = errno;
      move_back();
      errno = cause;
      fail_errno("cannot move " + from);
    }
    moves_.emplace_back(from, to);
  };
  for (const StandIn& stand_in : stand_ins) {
    move(stand_in.place, stand_in.file + ".aside");
    move(stand_in.file, stand_in.place);
  }
}

void StandingIn::move_back() {
  for (; !moves_.empty(); moves_.pop_back())
    rename(moves_.back().second.c_str(), moves_.back().first.c_str());
}

}  // namespace cppbench::agent
