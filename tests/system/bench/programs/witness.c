// Appends to a file what a run can see of its surroundings.
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

extern char** environ;
const char* witness_library(void);

static unsigned long long inode_of(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 ? status.st_ino : 0;
}

int main(int argc, char** argv) {
  size_t environment = 0;
  for (char** variable = environ; *variable != NULL; ++variable) environment += strlen(*variable) + 1;
  FILE* log = fopen(argv[argc - 1], "a");
  fprintf(log, "%s %zu %zu %llu %llu\n", SIDE, strlen(argv[0]), environment, inode_of("/proc/self/exe"),
          inode_of(witness_library()));
  return fclose(log);
}
