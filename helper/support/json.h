#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "support/files.h"
#include "support/json_fwd.h"

/// What was not measured is null.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <typename AnyJson>
  static void to_json(AnyJson& json, const std::optional<T>& value) {
    json = value ? AnyJson(*value) : AnyJson();
  }
  template <typename AnyJson>
  static void from_json(const AnyJson& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional<T>(json.template get<T>());
  }
};

namespace cppbench {

/// Fails with the file's name and the position of the fault.
Json read_json(const fs::path& path);

/// Reads a file that we stored, and refuses one whose "format" is missing or above `newest_format`.
Json read_stored_json(const fs::path& path, int newest_format);

/// A whole number is written without a fraction, as a count should be.
Json json_number(std::optional<double> number);

/// Bytes that are not UTF-8 become U+FFFD. A negative indent gives one line.
std::string dump_json(const Json& json, int indent = 2);

}  // namespace cppbench
