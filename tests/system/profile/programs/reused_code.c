// Runs generated code at one address under two names, then under none.
#include <cppbench/cppbench.h>
#include <string.h>
#include <sys/mman.h>

enum { kPage = 4096, kRounds = 100000000 };

#ifdef __x86_64__
static const unsigned char kCountDown[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};  // dec rdi; jnz; ret
#else
static const unsigned kCountDown[] = {0xf1000400, 0x54ffffe1, 0xd65f03c0};  // subs x0, x0, 1; b.ne; ret
#endif

int main(void) {
  char* code = mmap(NULL, kPage, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, kCountDown, sizeof kCountDown);
  __builtin___clear_cache(code, code + kPage);
  void (*count_down)(long) = (void (*)(long))code;

  CPPBENCH_CODE_LOAD(code, 64, "first");
  CPPBENCH_CODE_UNLOAD(code + 32, 32);
  count_down(kRounds);
  CPPBENCH_CODE_LOAD_GUEST(code, 64, "second", "guest", 0x8000);
  count_down(kRounds);
  CPPBENCH_CODE_UNLOAD(code, 64);
  count_down(kRounds);
  return 0;
}
