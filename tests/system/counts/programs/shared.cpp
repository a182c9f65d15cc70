#include "shared.h"

namespace app {

template struct Box<int>;

static void library_constructor() { asm volatile(""); }
static const bool constructed = (library_constructor(), true);

void in_library() { asm volatile(""); }

std::size_t library_text(const char* text) { return (std::string(text) + text).size() + Box<int>{0}.get(); }

static void same_name() { asm volatile(""); }
EXPORTED void other_file() { same_name(); }

}  // namespace app
