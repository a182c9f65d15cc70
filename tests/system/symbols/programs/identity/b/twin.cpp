#include "work.h"

static void twin() { WORK() - 1; }

void call_second_twin() {
  twin();
  twin();
}
