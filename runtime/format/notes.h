#pragma once

#include <cstdint>

namespace cppbench::format {

/// What the agent has to say about a recording. It sends the kind and one detail, and the helper words it.
enum class Note : std::uint8_t {
  timer_sampler_used,
  short_tasks_missed,
  coarse_ticks,
  time_not_sampled,
  sampling_throttled,
  kernel_not_sampled,
  switches_not_recorded,
  imprecise_addresses
};

}  // namespace cppbench::format
