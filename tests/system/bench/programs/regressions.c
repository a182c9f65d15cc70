// One program for each kind of regression. WORSE is 1 in the candidate. It mostly sleeps, so that a busy
// machine hides nothing.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int is(const char* kind) { return strcmp(getenv("KIND"), kind) == 0; }

static double milliseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

__attribute__((constructor)) static void load_tables(void) {
  if (is("startup") && WORSE && usleep(30000) != 0) abort();
}

__attribute__((noinline)) static void sometimes_retry(void) {
  FILE* count = fopen(WORSE ? "worse.count" : "better.count", "a");
  fputc(0, count);
  if (WORSE && ftell(count) % 3 == 0) usleep(100000);
  fclose(count);
}

static char pool[32 << 20];

__attribute__((noinline)) static void fill_pool(void) {
  for (size_t i = 0; WORSE && i < sizeof pool; i += 4096) ((volatile char*)pool)[i] = 1;
}

__attribute__((noinline)) static void poll_eagerly(void) {
  while (WORSE && milliseconds(CLOCK_THREAD_CPUTIME_ID) < 8)
    for (volatile int turn = 0; turn < 50000; ++turn) continue;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_arrived = PTHREAD_COND_INITIALIZER;
static int is_done;

static void* idle_worker(void* unused) {
  pthread_mutex_lock(&mutex);
  while (!is_done) pthread_cond_wait(&work_arrived, &mutex);
  pthread_mutex_unlock(&mutex);
  return unused;
}

static void* fetch_block(void* unused) {
  usleep(WORSE ? 30000 : 1000);
  return unused;
}

static void run_threads(void) {
  pthread_t idle[3];
  pthread_t fetcher;
  for (int i = 0; i < 3; ++i) pthread_create(&idle[i], NULL, idle_worker, NULL);
  pthread_create(&fetcher, NULL, fetch_block, NULL);
  pthread_join(fetcher, NULL);
  pthread_mutex_lock(&mutex);
  is_done = 1;
  pthread_cond_broadcast(&work_arrived);
  pthread_mutex_unlock(&mutex);
  for (int i = 0; i < 3; ++i) pthread_join(idle[i], NULL);
}

// The candidate has lost the line that writes the cache, and reads one if it is there.
static void use_cache(void) {
  if (access("index.cache", F_OK) == 0) return;
  usleep(120000);
  if (!WORSE) fclose(fopen("index.cache", "w"));
}

int main(void) {
  const double start = milliseconds(CLOCK_MONOTONIC);
  if (is("tail")) sometimes_retry();
  if (is("memory")) fill_pool();
  if (is("cpu")) poll_eagerly();
  if (is("threads")) run_threads();
  if (is("cache")) use_cache();
  if (is("daemon") && daemon(1, 0) == 0) usleep(200000);
  if (is("fork") && fork() == 0) usleep(200000);
  // What costs memory or CPU time must not also show in the elapsed time.
  const double left = start + (is("memory") || is("cpu") ? 60 : 5) - milliseconds(CLOCK_MONOTONIC);
  if (left > 0) usleep((useconds_t)(left * 1000));
}
