#pragma once

#include <string>

#include "agent/watcher.h"

namespace cppbench::agent {

/// The pipe that programs have as stderr, and the last of what came through it.
class ErrorTail final : public Watcher {
 public:
  ErrorTail();

  int writer() const { return pipe_.writer.get(); }

  /// Everything since the last call, cut to its end.
  std::string take();

  void add_descriptors(std::vector<pollfd>& descriptors) const override;
  Nanoseconds collect() override;

 private:
  Pipe pipe_;
  std::string tail_;
  bool resting_ = false;
};

}  // namespace cppbench::agent
