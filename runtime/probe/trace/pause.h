#pragma once

#include <stdint.h>

#include "probe/trace/index.h"
#include "probe/trace/writer.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::trace {

/// Times slow work of the probe's own, which the helper then takes off the calls around it.
class Pause {
 public:
  explicit Pause(Writer& writer) : writer_(writer), began_(read_ticks(run_index().clock)) {}
  Pause(const Pause&) = delete;
  ~Pause() {
    const uint64_t ended = read_ticks(run_index().clock);
    if (ended > began_) writer_.paused_ticks += ended - began_;
    writer_.quiet_ticks = 0;  // only the slow path writes a pause down
  }

  uint64_t began() const { return began_; }

 private:
  Writer& writer_;
  uint64_t began_;
};

}  // namespace cppbench::probe::trace
#pragma GCC visibility pop
