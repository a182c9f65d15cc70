#include <cppbench/cppbench.h>

int zone_in_c(int leave_early) {
  CPPBENCH_ZONE("in C");
  if (leave_early) return 1;
  return 0;
}
