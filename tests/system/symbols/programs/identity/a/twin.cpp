#include "../work.h"

static void twin() { WORK(); }

void call_first_twin() {
  twin();
  in_both_modules();
  static_in_header();
}
