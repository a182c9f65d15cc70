#define _GNU_SOURCE
#include <dlfcn.h>

// The path of this library. It needs _GNU_SOURCE.
const char* witness_library(void) {
  Dl_info info;
  return dladdr("", &info) != 0 ? info.dli_fname : "";
}
