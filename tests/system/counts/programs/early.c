/* Hooks before start-up and inside the allocator. The program prints its own counts. */

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static long resolved, constructed, allocated;

static int app_chosen(void) { return 7; }
static int (*app_resolver(void))(void) {
  ++resolved;
  return app_chosen;
}
int app_indirect(void) __attribute__((ifunc("app_resolver")));

__attribute__((constructor(101))) static void app_constructor(void) { ++constructed; }

static char heap[1 << 20] __attribute__((aligned(16)));
static size_t heap_used;

static void* app_allocate(size_t size) {
  __atomic_fetch_add(&allocated, 1, __ATOMIC_RELAXED);
  return heap + __atomic_fetch_add(&heap_used, (size + 15) & ~(size_t)15, __ATOMIC_RELAXED);
}
void* malloc(size_t size) { return app_allocate(size); }
void* calloc(size_t count, size_t size) { return app_allocate(count * size); }
void* realloc(void* old, size_t size) {
  return old ? memmove(app_allocate(size), old, size) : app_allocate(size);
}
void free(void* memory) { (void)memory; }

static void* app_thread(void* text) { return strdup(text); }

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, app_thread, "text");
  pthread_join(thread, NULL);
  const int result = app_indirect();
  char text[200];
  const int size = snprintf(text, sizeof text, "resolver %ld\nconstructor %ld\nallocate %ld\nchosen 1\n",
                            resolved, constructed, allocated);
  return write(1, text, size) != size || result != 7;
}
