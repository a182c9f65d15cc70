#include "probe/trace/calibration.h"

#include "probe/common/memory.h"
#include "probe/hooks/blocked_signals.h"
#include "probe/trace/lane.h"
#include "probe/trace/pause.h"

extern "C" {
void __cyg_profile_func_enter(void* function, void* call_site);
void __cyg_profile_func_exit(void* function, void* call_site);
uint32_t cppbench_zone_begin(const char* name);
void cppbench_zone_close(uint32_t zone);
}

namespace cppbench::probe::trace {
namespace {

constexpr int kRounds = 32;
constexpr int kRepeats = format::trace::kCalibrationRepeats;

/// What the compiler makes of an empty function.
template <Writer::Calibrating kWay>
__attribute__((noinline)) void empty_call() {
  void* self = reinterpret_cast<void*>(&empty_call<kWay>);
  __cyg_profile_func_enter(self, __builtin_return_address(0));
  __cyg_profile_func_exit(self, __builtin_return_address(0));
  // No tail call, and no folding of the two instances into one.
  __asm__ __volatile__("" : : "r"(static_cast<int>(kWay)));
}

template <Writer::Calibrating kWay>
void make_empty_calls(Writer& writer) {
  writer.calibrating = kWay;
  for (int call = 0; call < kRepeats; ++call) empty_call<kWay>();
}

void make_round(Writer& writer) {
  make_empty_calls<Writer::Calibrating::traced>(writer);
  enter(writer, format::trace::kUnnamed);
  make_empty_calls<Writer::Calibrating::left_out>(writer);
  leave(writer);
  for (int zone = 0; zone < kRepeats; ++zone) cppbench_zone_close(cppbench_zone_begin("calibrate"));
}

}  // namespace

void calibrate(Writer& writer) {
  const Pause pause(writer);
  if (!create_file(format::trace::kCalibrationFile)) return;
  const hooks::BlockedSignals blocked;  // a handler's calls would land in the wrong lane
  const Writer real = writer;
  writer = Writer{};
  for (int round = 0; round < kRounds; ++round) make_round(writer);
  close_lane(writer);
  writer = real;
  writer.refreshed_ticks =
      0;  // enough time has passed to tell the counter's rate, should the program crash soon
}

}  // namespace cppbench::probe::trace
