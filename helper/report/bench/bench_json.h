#pragma once

#include <string>
#include <string_view>

#include "analysis/bench/result.h"
#include "support/files.h"
#include "support/json_fwd.h"

namespace cppbench::report {

Json bench_to_json(const analysis::BenchResult& result);

/// Reads a bench.json. Fails with the file's name and what is wrong in it.
analysis::BenchResult read_bench_json(const fs::path& file);

/// The entry that history.json keeps of a result.
Json history_entry_of(const analysis::BenchResult& result);

std::string_view verdict_name(analysis::Verdict verdict);

}  // namespace cppbench::report
