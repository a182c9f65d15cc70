#include "device/remote/transport.h"

#include <cctype>

namespace cppbench::device {

std::string resource_id(const std::string& name) {
  std::string id;
  for (const unsigned char c : name) id += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : '_';
  return id;
}

std::string allocated_id(const std::string& allocation) {
  const std::string field = allocation.substr(0, allocation.find(','));
  return field.substr(field.find(':') + 1);
}

}  // namespace cppbench::device
