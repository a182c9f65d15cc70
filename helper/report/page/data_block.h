#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/files.h"
#include "support/json_fwd.h"

namespace cppbench::report {

/// A script element that holds the data: JSON or, if that is large, deflated JSON in base64. Neither has a
/// `<` in it, so nothing that a user wrote can end the element. `stamp` says what the data was made from.
std::string data_block(std::string_view id, const Json& data, std::string_view stamp = "");

/// The block with this id and stamp, if the page exists and has it.
std::optional<std::string> find_data_block(const fs::path& page, std::string_view id, std::string_view stamp);

}  // namespace cppbench::report
