#pragma once

#include <signal.h>

#include "probe/common/system_call.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::hooks {

/// For the rare steps that a handler must neither see half done nor abandon with siglongjmp.
class BlockedSignals {
 public:
  BlockedSignals() {
    const uint64_t all = ~uint64_t{0};
    system_call(SYS_rt_sigprocmask, SIG_SETMASK, &all, &previous_, sizeof all);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  ~BlockedSignals() { system_call(SYS_rt_sigprocmask, SIG_SETMASK, &previous_, nullptr, sizeof previous_); }

 private:
  uint64_t previous_ = 0;
};

}  // namespace cppbench::probe::hooks
#pragma GCC visibility pop
