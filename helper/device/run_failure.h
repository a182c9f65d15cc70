#pragma once

#include <string>

#include "format/message.h"

namespace cppbench::device {

/// Puts into words why the agent calls a run no sample, with the remedy and the end of its stderr.
std::string describe_failure(const format::Message& reply);

}  // namespace cppbench::device
