#pragma once

#include <nlohmann/json_fwd.hpp>

namespace cppbench {

/// Keys keep the order in which they are written, for people who read the files.
using Json = nlohmann::ordered_json;

}  // namespace cppbench
