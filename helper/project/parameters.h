#pragma once

#include <string>
#include <utility>
#include <vector>

#include "project/benchmark.h"

namespace cppbench::project {

/// One combination of the values of a benchmark's parameters.
struct ParameterCase {
  std::string name;                                         // "n=1000,threads=2"
  std::vector<std::pair<std::string, std::string>> values;  // each parameter's name and value
  Benchmark benchmark;  // with each value in place of its {name}, and no parameters left
};

/// Every combination, with the last parameter changing fastest; none without parameters. Fails where the
/// cases could not be told apart: at a parameter that is used nowhere, and at a name or a value that is
/// repeated.
std::vector<ParameterCase> expand_parameters(const Benchmark& benchmark);

}  // namespace cppbench::project
