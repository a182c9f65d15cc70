#include <cstdlib>

#include "kept.h"

extern "C" APART void WORK(size_t size) { free(kept(malloc(size))); }
extern "C" void run(size_t size) { kept(WORK)(size); }

struct Held {
  APART Held() : block(kept(malloc(50))) {}
  ~Held() { free(block); }
  void* block;
} held;
