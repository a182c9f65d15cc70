#pragma once

#include <string>

#define EXPORTED __attribute__((visibility("default")))

namespace app {

template <typename Value>
struct EXPORTED Box {
  Value get() const { return value; }
  Value value;
};
extern template struct Box<int>;

EXPORTED void in_library();
EXPORTED std::size_t library_text(const char* text);

}  // namespace app
