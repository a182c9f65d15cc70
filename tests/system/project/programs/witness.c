/* Writes what it was started with to the file in $WITNESS: fields that end with a NUL. */
#include <cppbench/cppbench.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void field(FILE* out, const char* text) { fprintf(out, "%s%c", text, 0); }

int main(int argc, char** argv) {
  char text[4096] = "";
  const char* path = getenv("WITNESS");
  FILE* out = path ? fopen(path, "w") : NULL;
  if (!out) return path != NULL;
  CPPBENCH_MARK("witness");
  field(out, getcwd(text, sizeof text));
  field(out, fgets(text, sizeof text, stdin) ? text : "");
  field(out, getenv("VALUE") ? getenv("VALUE") : "");
  for (int index = 1; index < argc; ++index) field(out, argv[index]);
  return fclose(out);
}
