#pragma once

// A case is a function that `cases NAME` runs. The tests look only at functions in the namespace `app`.

#include <stdio.h>
#include <stdlib.h>

struct Case {
  Case(const char* name, void (*run)());

  const char* name;
  void (*run)();
  Case* next;
};

#define CASE(name)                      \
  static void name();                   \
  static Case name##_case(#name, name); \
  static void name()

#ifdef COVERAGE
#define INLINED inline  // gcov has no count of its own for a function that is always inlined
#else
#define INLINED __attribute__((always_inline)) inline
#endif
#define CALLED __attribute__((noinline))

#define REQUIRE(condition) ((condition) ? void() : (puts("failed: " #condition), exit(1)))

/// Prints the program's own count of a function's calls.
#define REPORT(function, count) printf("%s %ld\n", #function, static_cast<long>(count))

/// Gives the enclosing function a frame that is larger than several ordinary ones.
#define LARGE_FRAME()     \
  char large_frame[6000]; \
  asm volatile("" : : "r"(large_frame) : "memory")

extern const char* program_path;
extern volatile bool yes;
