#include "device/remote/transport.h"

#include <cctype>

namespace cppbench::device {

std::string resource_id(const std::string& name) {
  std::string id;
  for (const unsigned char c : name) id += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : '_';
  return id;
}

bool is_allocated(const std::string& name, const std::string& allocation) {
  return allocation.starts_with("id:" + resource_id(name) + ",");
}

}  // namespace cppbench::device
