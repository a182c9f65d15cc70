#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

namespace cppbench {

struct StageTime {
  std::string name;
  double seconds = 0;
};

/// How long each stage of a command took. Beginning one stage ends the one before.
class StageTimes {
 public:
  void begin(std::string name) {
    const auto now = std::chrono::steady_clock::now();
    if (!current_.empty()) entry(current_).seconds += std::chrono::duration<double>(now - since_).count();
    current_ = std::move(name);
    since_ = now;
  }

  const std::vector<StageTime>& finish() {
    begin("");
    return stages_;
  }

 private:
  StageTime& entry(const std::string& name) {
    const auto found = std::find_if(stages_.begin(), stages_.end(), [&](auto& s) { return s.name == name; });
    return found != stages_.end() ? *found : stages_.emplace_back(StageTime{name});
  }

  std::vector<StageTime> stages_;
  std::string current_;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace cppbench
