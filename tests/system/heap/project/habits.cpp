// Every way to allocate, each in a function of its own. heap_checks.py has the right figures.
#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <thread>
#include <vector>

#include "kept.h"

extern "C" [[gnu::weak]] int mallctl(const char*, void*, size_t*, void*, size_t);
extern "C" [[gnu::weak]] bool mi_is_in_heap_region(const void*);

constexpr size_t kMiB = 1 << 20;
constexpr std::align_val_t kAligned{64};

APART void by_malloc() { free(kept(malloc(11))); }
APART void by_calloc() { free(kept(calloc(3, 12))); }
APART void by_realloc() { free(kept(realloc(kept(realloc(kept<void>(nullptr), 13)), 1300))); }
APART void by_aligned_alloc() { free(kept(aligned_alloc(64, 128))); }
APART void by_memalign() { free(kept(memalign(64, 14))); }
APART void by_strdup() { free(kept(strdup(kept("fifteen letters")))); }
APART void by_new() { delete kept(new int); }
APART void by_array_new() { delete[] kept(new char[17]); }
APART void by_empty_new() { operator delete(kept(operator new(0))); }
APART void by_nothrow_new() { delete[] kept(new (std::nothrow) char[18]); }
APART void by_aligned_new() { operator delete(kept(operator new(19, kAligned)), kAligned); }
APART void by_aligned_nothrow_new() {
  operator delete[](kept(operator new[](20, kAligned, std::nothrow)), kAligned);
}

APART void by_posix_memalign() {
  void* block = nullptr;
  if (posix_memalign(&block, 64, 21) == 0) free(kept(block));
}

struct Allocator {
  void* (*allocate)(size_t);
  void (*release)(void*);
} allocator{malloc, free};
APART void by_pointer() { kept(&allocator)->release(kept(allocator.allocate(22))); }

APART void* by_tail_call() { return malloc(23); }

APART void by_library() {
  std::string text(100, 'x');  // the line of the string
  kept(text.data());
}

APART void fails() {
  const volatile size_t too_much = SIZE_MAX - 4096;
  free(kept(malloc(too_much)));
  void* block = kept(malloc(24));
  if (kept(realloc(block, too_much)) == nullptr) free(block);
}

APART void realigns_its_stack(size_t size) {
  alignas(64) char aligned[64];
  kept(aligned);
  kept(static_cast<char*>(__builtin_alloca(size)));
  free(kept(malloc(25)));
}

APART void optimised_away() { delete new int; }

APART void grows() {
  std::vector<std::unique_ptr<int>> numbers;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): its growth is what is measured
  for (int index = 0; index < 64; ++index) numbers.push_back(std::make_unique<int>());
  kept(numbers.data());
}

APART void leaks() { kept(malloc(1000)); }

APART void passes_before_the_peak() { free(kept(malloc(10 * kMiB))); }
APART void* holds_most() { return kept(malloc(8 * kMiB)); }
APART void* holds_some() { return kept(malloc(4 * kMiB)); }

APART void* hands_over() { return kept(malloc(26)); }

struct Global {
  APART Global() : block(kept(malloc(27))) {}
  ~Global() { free(block); }
  void* block;
} global;

bool has_allocator(const std::string& name) {
  void* block = malloc(1);
  const bool is_mimalloc = mi_is_in_heap_region != nullptr && mi_is_in_heap_region(block);
  free(block);
  size_t allocated = 0, size = sizeof allocated;
  const bool is_jemalloc = mallctl != nullptr &&
                           mallctl("thread.allocated", &allocated, &size, nullptr, 0) == 0 &&
                           allocated > 10 * kMiB;
  return is_mimalloc == (name == "mimalloc") && is_jemalloc == (name.find("jemalloc") != std::string::npos);
}

int main(int, char** argv) {
  for (auto habit : {by_malloc, by_calloc, by_realloc, by_aligned_alloc, by_memalign, by_strdup, by_new,
                     by_array_new, by_empty_new, by_nothrow_new, by_aligned_new, by_aligned_nothrow_new,
                     by_posix_memalign, by_pointer, by_library, optimised_away, grows, leaks}) {
    for (int round = 0; round < 10; ++round) habit();
  }
  free(kept(by_tail_call()));
  // Valgrind counts a request that fails.
  if (argv[2] == nullptr) fails();
  realigns_its_stack(strlen(argv[1]));

  passes_before_the_peak();
  void* most = holds_most();
  free(holds_some());
  free(most);

  void* handed = hands_over();
  std::thread([handed] { free(handed); }).join();
  puts("The buffer of this stream is no leak.");
  return has_allocator(argv[1]) ? 0 : 1;
}
