#pragma once

#include <string>

#include "analysis/bench/result.h"
#include "report/bench/phrases.h"
#include "support/console.h"
#include "support/files.h"

namespace cppbench::report {

std::string headline_for_terminal(const std::string& name, const std::string& result, console::Style style,
                                  const Warnings& findings);
std::string facts_for_terminal(const std::vector<LabelledFact>& facts);

/// The first line carries the result.
std::string bench_for_terminal(const analysis::BenchResult& result);

/// The tags from which CTest takes measurements and attached files for CDash.
std::string bench_for_ctest(const analysis::BenchResult& result);
std::string gate_for_ctest(const analysis::GateResult& gate);
std::string attachments_for_ctest(const std::vector<fs::path>& files);

}  // namespace cppbench::report
