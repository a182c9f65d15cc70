/* It is compiled as C and as C++. */
#include <cppbench/cppbench.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "work.h"

/* Only the instrumented variant keeps a call whose result is not used. */
static unsigned long pure_step(unsigned long value) { return value * value + 1; }

static unsigned long pure_work(int seed) {
  unsigned long value = (unsigned long)seed;
  for (int step = 0; step < 100000; ++step) value = pure_step(value);
  return value;
}

static void misbehave(void) {
  CPPBENCH_LOOP("bad break") { break; }
  CPPBENCH_LOOP("bad crash") { abort(); }
  CPPBENCH_LOOP("bad exit") { exit(0); }
  CPPBENCH_LOOP("bad hang") { pause(); }
  CPPBENCH_LOOP("after the bad") { heavy_part(1000); }
}

int main(int argc, char** argv) {
  long bodies = 0;
  unsigned long value = (unsigned long)argc;
  (void)argv;
  preparation(1000000);
  CPPBENCH_LOOP("steady") {
    heavy_part(1000);
    ++bodies;
  }
  CPPBENCH_LOOP("slowed") { heavy_part(CHANGED ? 3000 : 1000); }
  CPPBENCH_LOOP("tiny") {
    value = value * value * value + 1;
    CPPBENCH_KEEP(value);
  }
  CPPBENCH_LOOP("deleted") { value = value * 0; }
  CPPBENCH_LOOP("parts") {
    for (int call = 0; call < 3; ++call) heavy_part(1000);
    CPPBENCH_LOOP("inner") { light_part(1000); }
    if (++value % 4 == 0) rare_part(1);
  }
  CPPBENCH_LOOP("narrowed") {
    preparation(20000);
    CPPBENCH_START();
    heavy_part(1000);
    CPPBENCH_STOP();
  }
  if (getenv("HOISTED") != NULL) {
    CPPBENCH_LOOP("hoisted") { (void)pure_work(argc); }
  }
  if (getenv("MISBEHAVE") != NULL) misbehave();
  printf("%ld\n", bodies);
  return bodies == 0;
}
