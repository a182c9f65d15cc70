// Its first run takes long, and leaves a cache that names the edition that wrote it.
#include <unistd.h>

#include <cstdio>

int main() {
  if (access("index.cache", F_OK) == 0) return 0;
  sleep(1);
  std::FILE* cache = std::fopen("index.cache", "w");
  return std::fputs("first edition", cache) == EOF ? 1 : 0;
}
