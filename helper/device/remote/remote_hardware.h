#pragma once

#include <vector>

#include "device/hardware.h"
#include "device/remote/shell.h"

namespace cppbench::device {

std::vector<int> read_available_cores(Shell& shell);
Readings read_sensors(Shell& shell);

}  // namespace cppbench::device
