#pragma once

#include <string>

#include "report/outcome.h"

namespace cppbench::report {

/// The page of a benchmark with cases. Each case links to `page_name` in its own folder.
std::string cases_page(const Outcome& outcome, const Warnings& notices, std::string_view page_name);

}  // namespace cppbench::report
