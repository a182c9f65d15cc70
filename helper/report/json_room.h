#pragma once

#include "support/json.h"

namespace cppbench::report {

/// An ordered object copies all its members when it grows, so it gets its room at once.
inline Json object_with_room(std::size_t members) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(members);
  return object;
}

}  // namespace cppbench::report
