#pragma once

#define CPPBENCH_PROBE_FUNCTION extern "C" [[gnu::visibility("default")]]
#include "harness/adapter.h"
