#include <pthread.h>

#include "spin.h"

DISTINCT static void* WORK(void* unused) {
  spin(50000);
  return unused;
}

void run(void) { WORK(0); }

void run_in_thread(void) {
  pthread_t thread;
  pthread_create(&thread, 0, WORK, 0);
  pthread_join(thread, 0);
}
