#pragma once

#include <map>
#include <string>

#include "project/benchmark.h"
#include "project/cmake_cache.h"
#include "project/manifest.h"

namespace cppbench::project {

/// The values of the command line's flags, by the name of the setting.
using SettingFlags = std::map<std::string, std::string, std::less<>>;

/// Where settings come from, besides the environment and a benchmark's own keywords.
struct SettingSources {
  const SettingFlags& flags;
  const Cache& cache;
  const Manifest& project;  // has the values of plain set() calls
};

/// The benchmark that a cppbench_add declares. Each setting comes from its flag, else from the environment,
/// the cache, the keyword or a plain variable. A bad value fails with the place where it was set.
Benchmark read_benchmark(const std::string& name, const Manifest& keywords, const SettingSources& sources);

/// The same for an executable that no cppbench_add declares. It is run from where the user is.
Benchmark read_plain_executable(const std::string& target, const SettingSources& sources);

Exclusions read_exclusions(const Manifest& keywords);

/// Fail at a variable whose name is close to a setting's, since it would be ignored without a word.
void reject_misspelt_environment();
void reject_misspelt_cache(const Cache& cache);

}  // namespace cppbench::project
