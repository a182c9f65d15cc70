#pragma once

#include <string>

namespace cppbench::report {

std::string gzipped(std::string bytes);

}  // namespace cppbench::report
