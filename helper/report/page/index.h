#pragma once

#include <string>
#include <vector>

#include "report/outcome.h"

namespace cppbench::report {

struct HottestFunction {
  std::string name;
  double share = 0;
};

std::optional<HottestFunction> hottest_function(const analysis::Profile& profile);

struct IndexEntry {
  Outcome outcome;
  std::string link;  // to its page, escaped
  std::vector<double> trend;
  std::optional<HottestFunction> hottest;
  std::string problem;  // why some of it could not be read
};

/// A page that lists the reports, those that failed first.
std::string index_page(std::vector<IndexEntry> entries);

}  // namespace cppbench::report
