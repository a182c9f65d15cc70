#pragma once

#include <string>

/// Moments are stored in ISO 8601, in UTC, so that they sort as text.
namespace cppbench {

std::string timestamp_now();

/// "2027-01-01 07:40 UTC"
std::string readable_timestamp(const std::string& timestamp);

/// "3 min ago". It suits a terminal; a file that is read later gets the readable timestamp.
std::string age_of(const std::string& timestamp);

}  // namespace cppbench
