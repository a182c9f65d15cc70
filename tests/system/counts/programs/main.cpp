#include <string.h>

#include "case.h"

const char* program_path;
volatile bool yes = true;
static Case* cases;

Case::Case(const char* name, void (*run)()) : name(name), run(run), next(cases) { cases = this; }

int main(int argc, char** argv) {
  program_path = argv[0];
  for (const Case* known = cases; known != nullptr && argc > 1; known = known->next) {
    if (strcmp(known->name, argv[1]) == 0) {
      known->run();
      return 0;
    }
  }
  return 2;
}
