#include "project/manifest.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "support/user_paths.h"

namespace cppbench::project {
namespace {

constexpr char kUnitSeparator = '\x1f';
constexpr char kRecordSeparator = '\x1e';
constexpr std::string_view kManifestFormat = "1";

}  // namespace

Manifest::Manifest(std::string_view text) {
  for (const std::string& record : split(text, kRecordSeparator)) {
    if (record.empty()) continue;
    const std::size_t end_of_key = record.find(kUnitSeparator);
    if (end_of_key == std::string::npos)
      fail("a value of cppbench_add holds the control character 0x1e, which CppBench cannot pass on");
    std::string value;
    for (std::size_t at = end_of_key + 1; at < record.size(); ++at) {
      if (record[at] != kUnitSeparator || record[at - 1] != '\r') value += record[at];
    }
    add(record.substr(0, end_of_key), with_users_paths(value));
  }
}

fs::path Manifest::project_file(const fs::path& build) { return build / "cppbench/manifest/project"; }

bool Manifest::is_unfinished(const fs::path& build) {
  const fs::path mark = project_file(build).parent_path() / "unfinished";
  return fs::exists(mark) && !fs::is_empty(mark);
}

Manifest Manifest::of_project(const fs::path& build) {
  Manifest manifest(read_file(project_file(build)));
  if (!manifest.has("format", kManifestFormat)) {
    fail("{} has format {}, and this helper reads format {}. Use the helper that came with the CMake module.",
         project_file(build).string(), manifest.first("format").value_or("none"), kManifestFormat);
  }
  return manifest;
}

Manifest Manifest::of_benchmark(const fs::path& build, const std::string& configuration,
                                const std::string& name) {
  return Manifest(read_file(project_file(build).parent_path() / configuration / (name + ".benchmark")));
}

void Manifest::add(std::string key, std::string value) {
  records_.emplace_back(std::move(key), std::move(value));
}

std::vector<std::string> Manifest::all(std::string_view key) const {
  std::vector<std::string> values;
  for (const auto& record : records_) {
    if (record.first == key) values.push_back(record.second);
  }
  return values;
}

std::optional<std::string> Manifest::first(std::string_view key) const {
  for (const auto& record : records_) {
    if (record.first == key && !record.second.empty()) return record.second;
  }
  return std::nullopt;
}

bool Manifest::has(std::string_view key, std::string_view value) const {
  return std::any_of(records_.begin(), records_.end(),
                     [&](const auto& record) { return record.first == key && record.second == value; });
}

}  // namespace cppbench::project
