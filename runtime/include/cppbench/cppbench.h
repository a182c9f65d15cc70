/* CppBench's source macros, for C89 and C++11 onwards.
 *
 * In your own build each macro compiles to nothing, and its arguments are not evaluated. CppBench builds
 * two variants of the program in which they come alive:
 *
 *   In both variants
 *     CPPBENCH_LOOP("name") { ... }            A case: the body is repeated and measured by itself.
 *                                              In your own build it runs once. It needs C99 or C++.
 *     CPPBENCH_START(), CPPBENCH_STOP()        Only what lies between them is measured.
 *     CPPBENCH_CODE_LOAD(begin, size, name)    Names generated code.
 *     CPPBENCH_CODE_LOAD_GUEST(begin, size, name, domain, guest_address)
 *                                              The same, for code that an emulator translated.
 *     CPPBENCH_CODE_UNLOAD(begin, size)        The range no longer holds that code.
 *
 *   In the instrumented variant only, so that they cost the timings nothing
 *     CPPBENCH_ZONE("name")                    A span of time, to the end of the enclosing block.
 *     CPPBENCH_ZONE_BEGIN("name"), CPPBENCH_ZONE_END("name")
 *                                              A span that follows no block. Both on one thread.
 *     CPPBENCH_MARK("name")                    A moment.
 *     CPPBENCH_COUNTER("name", value)          A number over time.
 *     CPPBENCH_MONOTONIC_COUNTER("name", value)
 *                                              One that is flagged if it ever decreases.
 *     CPPBENCH_FRAME("kind")                   The boundary between two frames.
 *     CPPBENCH_RESET()                         No frame spans this point, and counters may start again.
 *
 * Names are C strings. They are copied, so they may be made at run time.
 *
 * cppbench::keep(value) stops the optimiser from deleting the work behind a value, in every build. In C it is
 * CPPBENCH_KEEP(value).
 */
#ifndef CPPBENCH_CPPBENCH_H
#define CPPBENCH_CPPBENCH_H

#define CPPBENCH_PASTE_(left, right) left##right
#define CPPBENCH_JOIN_(left, right) CPPBENCH_PASTE_(left, right)
#define CPPBENCH_LOCAL_(prefix) CPPBENCH_JOIN_(prefix, __LINE__)

#ifdef __cplusplus
#define CPPBENCH_CAST_(type, value) static_cast<type>(value)
#else
#define CPPBENCH_CAST_(type, value) ((type)(value))
#endif

#define CPPBENCH_NOTHING_ CPPBENCH_CAST_(void, 0)
/* Counts as a use of the value, and never evaluates it. */
#define CPPBENCH_UNUSED_(value) CPPBENCH_CAST_(void, 0 ? (CPPBENCH_CAST_(void, value), 0) : 0)

#ifdef __GNUC__
#define CPPBENCH_INLINE_ __attribute__((__always_inline__, __no_instrument_function__)) __inline__
#else
#define CPPBENCH_INLINE_ inline
#endif

#ifdef __cplusplus
namespace cppbench {

#ifdef __GNUC__
template <typename T>
CPPBENCH_INLINE_ void keep(const T& value) noexcept {
  __asm__ __volatile__("" : : "m"(value) : "memory");
}
#else
template <typename T>
CPPBENCH_INLINE_ void keep(const T& value) noexcept {
  /* The compiler cannot know what a call through a volatile pointer does with the address. */
  static void (*const volatile escape)(const volatile void*) = [](const volatile void*) {};
  escape(&reinterpret_cast<const volatile char&>(value));
}
#endif

} /* namespace cppbench */

#define CPPBENCH_KEEP(...) ::cppbench::keep(__VA_ARGS__)
#elif defined(__GNUC__)
#define CPPBENCH_KEEP(value) __asm__ __volatile__("" : : "r,m"(value) : "memory")
#else
#define CPPBENCH_KEEP(value) CPPBENCH_CAST_(void, value)
#endif

#if defined(CPPBENCH_TIMED) || defined(CPPBENCH_INSTRUMENTED)

/* The project's warning flags are for its own code. */
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

/* The probe is in the executable. Weak, so that a library or a tool built beside it links without it. */
#ifdef __cplusplus
#define CPPBENCH_API_ extern "C" __attribute__((__weak__, __nothrow__, __visibility__("default")))
#else
#define CPPBENCH_API_ extern __attribute__((__weak__, __nothrow__, __visibility__("default")))
#endif
#define CPPBENCH_CALL_(function, arguments) (function ? function arguments : CPPBENCH_NOTHING_)

CPPBENCH_API_ void cppbench_start(void);
CPPBENCH_API_ void cppbench_stop(void);
CPPBENCH_API_ void cppbench_code_load(const void* begin, size_t size, const char* name, const char* domain,
                                      uint64_t guest_address);
CPPBENCH_API_ void cppbench_code_unload(const void* begin, size_t size);

/* Takes a data pointer, a function pointer or an integer. */
#define CPPBENCH_ADDRESS_(begin) ((const void*)(uintptr_t)(begin))

#define CPPBENCH_START() CPPBENCH_CALL_(cppbench_start, ())
#define CPPBENCH_STOP() CPPBENCH_CALL_(cppbench_stop, ())
#define CPPBENCH_CODE_LOAD(begin, size, name) CPPBENCH_CODE_LOAD_GUEST(begin, size, name, NULL, 0)
#define CPPBENCH_CODE_LOAD_GUEST(begin, size, name, domain, guest_address) \
  CPPBENCH_CALL_(cppbench_code_load,                                       \
                 (CPPBENCH_ADDRESS_(begin), (size_t)(size), (name), (domain), (uint64_t)(guest_address)))
#define CPPBENCH_CODE_UNLOAD(begin, size) \
  CPPBENCH_CALL_(cppbench_code_unload, (CPPBENCH_ADDRESS_(begin), (size_t)(size)))

CPPBENCH_API_ int cppbench_loop_begin(const char* mark, const char* name);
CPPBENCH_API_ uint64_t cppbench_loop_next(void);
CPPBENCH_API_ void cppbench_loop_end(int is_complete);

/* Its address goes only to inlined functions, so that it stays in registers. */
struct cppbench_loop {
  int is_case;
  int has_run;
  uint64_t left; /* iterations of this batch */
};

static CPPBENCH_INLINE_ struct cppbench_loop cppbench_loop_open(const char* name) {
  const struct cppbench_loop loop = {
      cppbench_loop_begin && cppbench_loop_begin("CppBench cases: loops", name), 0, 0};
  return loop;
}

static CPPBENCH_INLINE_ int cppbench_loop_goes_on(struct cppbench_loop* loop) {
  if (loop->left != 0) return 0; /* after a break */
  loop->left = loop->is_case ? cppbench_loop_next() : !loop->has_run;
  loop->has_run = 1;
  return loop->left != 0;
}

static CPPBENCH_INLINE_ void cppbench_loop_close(const struct cppbench_loop* loop) {
  if (loop->is_case) cppbench_loop_end(loop->left == 0);
}

/* The inner loop is a plain countdown. If the optimiser deletes the body it deletes that too, which shows. */
#define CPPBENCH_LOOP_(name, loop)                                                   \
  for (struct cppbench_loop loop                                                     \
       __attribute__((__cleanup__(cppbench_loop_close))) = cppbench_loop_open(name); \
       cppbench_loop_goes_on(&loop);)                                                \
    for (; loop.left != 0; --loop.left)

#else

#define CPPBENCH_LOOP_(name, once) for (int once = (CPPBENCH_UNUSED_(name), 1); once != 0; once = 0)
#define CPPBENCH_START() CPPBENCH_NOTHING_
#define CPPBENCH_STOP() CPPBENCH_NOTHING_
#define CPPBENCH_CODE_LOAD(begin, size, name) (CPPBENCH_CODE_UNLOAD(begin, size), CPPBENCH_UNUSED_(name))
#define CPPBENCH_CODE_LOAD_GUEST(begin, size, name, domain, guest_address) \
  (CPPBENCH_CODE_LOAD(begin, size, name), CPPBENCH_UNUSED_(domain), CPPBENCH_UNUSED_(guest_address))
#define CPPBENCH_CODE_UNLOAD(begin, size) (CPPBENCH_UNUSED_(begin), CPPBENCH_UNUSED_(size))

#endif

#define CPPBENCH_LOOP(name) CPPBENCH_LOOP_(name, CPPBENCH_LOCAL_(cppbench_loop_))

#ifdef CPPBENCH_INSTRUMENTED

/* Returns what cppbench_zone_close() takes, so that the name need not outlive the call. */
CPPBENCH_API_ uint32_t cppbench_zone_begin(const char* name);
CPPBENCH_API_ void cppbench_zone_close(uint32_t zone);
CPPBENCH_API_ void cppbench_zone_end(const char* name);
CPPBENCH_API_ void cppbench_mark(const char* name);
CPPBENCH_API_ void cppbench_counter(const char* name, double value, int never_decreases);
CPPBENCH_API_ void cppbench_frame(const char* kind);
CPPBENCH_API_ void cppbench_reset(void);

#define CPPBENCH_OPEN_ZONE_(name) (cppbench_zone_begin ? cppbench_zone_begin(name) : 0)

/* Two zones may share a line when another macro writes them. */
#define CPPBENCH_ZONE_VARIABLE_ CPPBENCH_JOIN_(cppbench_zone_, __COUNTER__)

static CPPBENCH_INLINE_ void cppbench_zone_cleanup(const uint32_t* zone) {
  CPPBENCH_CALL_(cppbench_zone_close, (*zone));
}

#define CPPBENCH_ZONE(name)                                                                                \
  const uint32_t CPPBENCH_ZONE_VARIABLE_ __attribute__((__cleanup__(cppbench_zone_cleanup), __unused__)) = \
      CPPBENCH_OPEN_ZONE_(name)
#define CPPBENCH_ZONE_BEGIN(name) CPPBENCH_CAST_(void, CPPBENCH_OPEN_ZONE_(name))
#define CPPBENCH_ZONE_END(name) CPPBENCH_CALL_(cppbench_zone_end, (name))
#define CPPBENCH_MARK(name) CPPBENCH_CALL_(cppbench_mark, (name))
#define CPPBENCH_COUNTER(name, value) CPPBENCH_CALL_(cppbench_counter, ((name), (double)(value), 0))
#define CPPBENCH_MONOTONIC_COUNTER(name, value) CPPBENCH_CALL_(cppbench_counter, ((name), (double)(value), 1))
#define CPPBENCH_FRAME(kind) CPPBENCH_CALL_(cppbench_frame, (kind))
#define CPPBENCH_RESET() CPPBENCH_CALL_(cppbench_reset, ())

#else

#if defined(__cplusplus) || (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L)
#define CPPBENCH_ZONE(name) CPPBENCH_UNUSED_(name)
#else
/* In C89 a zone stands among the declarations. */
#define CPPBENCH_ZONE(name) enum { CPPBENCH_LOCAL_(cppbench_zone_) = sizeof *(name) }
#endif
#define CPPBENCH_ZONE_BEGIN(name) CPPBENCH_UNUSED_(name)
#define CPPBENCH_ZONE_END(name) CPPBENCH_UNUSED_(name)
#define CPPBENCH_MARK(name) CPPBENCH_UNUSED_(name)
#define CPPBENCH_COUNTER(name, value) (CPPBENCH_UNUSED_(name), CPPBENCH_UNUSED_(value))
#define CPPBENCH_MONOTONIC_COUNTER(name, value) CPPBENCH_COUNTER(name, value)
#define CPPBENCH_FRAME(kind) CPPBENCH_UNUSED_(kind)
#define CPPBENCH_RESET() CPPBENCH_NOTHING_

#endif

#endif
