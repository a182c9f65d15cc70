#pragma once

#define APART [[gnu::noinline]]

/// Stops the optimiser from removing the allocation, and from making it a tail call.
template <typename T>
T* kept(T* block) {
  asm volatile("" : "+r"(block) : : "memory");
  return block;
}
