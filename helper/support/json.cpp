#include "support/json.h"

#include <cmath>

#include "support/error.h"

namespace cppbench {

Json read_json(const fs::path& path) {
  try {
    return Json::parse(read_file(path));
  } catch (const Json::exception& error) {
    fail("{} is not valid JSON: {}", path.string(), error.what());
  }
}

Json read_stored_json(const fs::path& path, int newest_format) {
  Json json = read_json(path);
  if (!json.contains("format") || !json["format"].is_number_unsigned())
    fail("{} was not written by CppBench: it has no format number", path.string());
  if (json["format"] > newest_format) {
    fail("{} has format {}, and this CppBench reads up to format {}. Use a newer CppBench.", path.string(),
         json["format"].dump(), newest_format);
  }
  return json;
}

Json json_number(std::optional<double> number) {
  constexpr double kLargestExact = 0x1p53;
  if (!number) return nullptr;
  if (*number == std::floor(*number) && std::abs(*number) <= kLargestExact)
    return static_cast<std::int64_t>(*number);
  return *number;
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cppbench
