#include "../work.h"

static void twin() { SPIN(8'300'000); }

void call_second_twin() {
  twin();
  twin();
}
