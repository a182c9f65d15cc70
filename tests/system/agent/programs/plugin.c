#include <pthread.h>

#include "spin.h"

DISTINCT static void* PLUGIN_FUNCTION(void* unused) {
  spin(50000);
  return unused;
}

void run(void) { PLUGIN_FUNCTION(0); }

void run_in_thread(void) {
  pthread_t thread;
  pthread_create(&thread, 0, PLUGIN_FUNCTION, 0);
  pthread_join(thread, 0);
}
