#include "support/timestamps.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>

namespace cppbench {
namespace {

constexpr char kTimestampFormat[] = "%Y-%m-%dT%H:%M:%SZ";

}  // namespace

std::string timestamp_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), kTimestampFormat, gmtime_r(&now, &parts))};
}

std::string readable_timestamp(const std::string& timestamp) {
  const std::size_t clock = timestamp.find('T');
  if (clock == std::string::npos) return timestamp;
  return fmt::format("{} {} UTC", timestamp.substr(0, clock), timestamp.substr(clock + 1, 5));
}

std::string age_of(const std::string& timestamp) {
  std::tm parts{};
  if (strptime(timestamp.c_str(), kTimestampFormat, &parts) == nullptr) return "earlier";
  const std::time_t seconds = std::max<std::time_t>(std::time(nullptr) - timegm(&parts), 0);
  constexpr std::time_t kMinute = 60, kHour = 60 * kMinute, kDay = 24 * kHour;
  if (seconds >= 2 * kDay) return fmt::format("{} days ago", seconds / kDay);
  if (seconds >= 2 * kHour) return fmt::format("{} h ago", seconds / kHour);
  if (seconds >= 2 * kMinute) return fmt::format("{} min ago", seconds / kMinute);
  return fmt::format("{} s ago", seconds);
}

}  // namespace cppbench
