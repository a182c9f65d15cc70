/* None of these has an external definition, so they link only while they are inlined. */

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

inline int app_c99_inline(int value) { return value * value; }

extern inline __attribute__((gnu_inline)) int doubled(int value) { return value + value; }

int app_uses_inlines(int value) {
#if defined(__SSE2__)
  value = _mm_cvtsi128_si32(_mm_slli_si128(_mm_set1_epi32(value), 0));
#elif defined(__aarch64__)
  value = vgetq_lane_s32(vdupq_n_s32(value), 1);
#endif
  return app_c99_inline(value) + app_c99_inline(value) + doubled(value);
}
