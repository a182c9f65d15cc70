#pragma once

#include <string>
#include <utility>
#include <vector>

namespace cppbench::agent {

/// A file or folder that takes the place of another during each run of a program. Either may be missing.
struct StandIn {
  std::string place;
  std::string file;
};

/// Moves the stand-ins into their places for as long as it lives. What the run left there goes back with
/// them.
class StandingIn {
 public:
  explicit StandingIn(const std::vector<StandIn>& stand_ins);
  StandingIn(const StandingIn&) = delete;
  ~StandingIn() { move_back(); }

 private:
  void move_back();

  std::vector<std::pair<std::string, std::string>> moves_;  // from, to
};

}  // namespace cppbench::agent
