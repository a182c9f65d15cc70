/* Valid C89 and C++11. Each parameter and variable is used by a macro and by nothing else. */
#include <cppbench/cppbench.h>

int evaluated;

static int side_effect(void) { return ++evaluated; }

void use_every_macro(const char* zone, const char* mark, int count, const char* code, unsigned size);

void use_every_macro(const char* zone, const char* mark, int count, const char* code, unsigned size) {
  CPPBENCH_ZONE(zone);
  const char* kind = "video";
  const char* domain = "arm";
  long guest = 4096;
  CPPBENCH_START();
  if (count)
    CPPBENCH_MARK(mark);
  else
    CPPBENCH_RESET();
  CPPBENCH_ZONE_BEGIN("span");
  CPPBENCH_COUNTER("queue", side_effect());
  CPPBENCH_MONOTONIC_COUNTER("sent", 1.5);
  CPPBENCH_FRAME(kind);
  CPPBENCH_ZONE_END("span");
  CPPBENCH_CODE_LOAD(code, size, "block");
  CPPBENCH_CODE_LOAD_GUEST(&side_effect, 1, "block", domain, guest);
  CPPBENCH_CODE_UNLOAD(code, size);
  CPPBENCH_STOP();
}

int main(void) {
  use_every_macro("zone", "mark", 1, "", 0);
  return evaluated;
}
