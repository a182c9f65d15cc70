#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "support/warning.h"

namespace cppbench::import {

/// The most samples that one row may stand for; the field has 16 bits in the trace.
inline constexpr std::uint64_t kLargestXperfCount = 0xffff;

/// What a first reading of a dump settles.
struct XperfSurvey {
  std::int32_t pid = 0;
  std::uint64_t interval_ns = 0;  // between samples
  std::uint64_t lost_events = 0;
  bool has_switch_stacks = false;
  Warnings notes;
};

XperfSurvey survey_xperf_dump(std::istream& input, const std::string& wanted_process);

}  // namespace cppbench::import
