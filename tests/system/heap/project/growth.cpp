// Two versions of a program, for the gate. With GROWN it holds more, and its loop allocates.
#include <cppbench/cppbench.h>

#include <cstring>
#include <string>
#include <vector>

#include "kept.h"

#ifdef GROWN
constexpr size_t kCacheBytes = 48 << 20, kLabelBytes = 40;
#else
constexpr size_t kCacheBytes = 8 << 20, kLabelBytes = 4;
#endif

APART std::vector<char> fills_a_cache() { return std::vector<char>(kCacheBytes, 1); }
APART void makes_a_label() { kept(std::string(kLabelBytes, 'x').data()); }

APART void draws() {
  makes_a_label();
  kept("no tail call");
}

APART void makes_three() {
  const std::vector<char> first(100), second(200);
  kept(first.data());
  kept(second.data());
  kept(std::vector<char>(50).data());
}

int main(int, char** argv) {
  const std::string mode = argv[1];
  if (mode == "loops") {
    const std::vector<char> set_up(1000);
    CPPBENCH_LOOP("draw") { draws(); }
    CPPBENCH_LOOP("three") { makes_three(); }
    return 0;
  }
  const std::vector<char> cache = fills_a_cache();
  kept(cache.data());
  if (mode == "region") CPPBENCH_START();
  for (int index = 0; index < 100; ++index) draws();
  if (mode == "region") CPPBENCH_STOP();
}
