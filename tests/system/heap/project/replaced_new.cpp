// A replaced operator new: one with a pool, the same where the compiler may inline it, and one that counts.
#include <cstdlib>
#include <new>
#include <string>

#include "kept.h"

long requests;

#ifdef INLINED_COUNTER
void* operator new(size_t size) {
  ++requests;
  return malloc(size);
}
void operator delete(void* block) noexcept { free(block); }
void operator delete(void* block, size_t) noexcept { free(block); }
#else
#ifdef POOL
#define OPERATOR [[gnu::noinline, gnu::noclone]]  // NOLINT(clang-diagnostic-unknown-attributes)
#else
#define OPERATOR
#endif
alignas(16) char pool[1 << 20];
size_t used;
long releases;
OPERATOR void* operator new(size_t size) {
  ++requests;
  used += (size + 15) / 16 * 16;
  return pool + sizeof pool - used;
}
OPERATOR void operator delete(void*) noexcept { ++releases; }
OPERATOR void operator delete(void*, size_t) noexcept { ++releases; }
#endif

// GCC sees which registers the pool leaves alone, and keeps these sums in them across the calls.
APART double makes_numbers(long count, double step) {
  double sum = 0;
  long squares = 0;
  for (long index = 0; index < count; ++index) {
    delete kept(new long);
    sum += step;
    squares += index * index;
  }
  return sum + squares;
}

APART void makes_text() { kept(std::string(99, 'x').data()); }

int main(int argc, char**) {
  const double sum = makes_numbers(99 + argc, 0.5 * argc);
  makes_text();
  return sum == 50 + 328350 && *kept(&requests) == 101 ? 0 : 1;
}
