// sleeper MILLISECONDS [detached]: a child sleeps, and logs its beginning and end.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace {

void note(const char* word) {
  const char* path = std::getenv("SLEEPER_LOG");
  std::FILE* log = std::fopen(path != nullptr ? path : "/data/local/tmp/sleeper.log", "a");
  if (log == nullptr) return;
  std::fprintf(log, "%s\n", word);
  std::fclose(log);
}

}  // namespace

int main(int argc, char** argv) {
  const int milliseconds = argc > 1 ? std::atoi(argv[1]) : 0;
  if (milliseconds == 0) return 0;
  if (fork() == 0) {
    if (argc > 2) setsid();
    note("begin");
    usleep(milliseconds * 1000U);
    note("end");
    _exit(0);
  }
  return wait(nullptr) > 0 ? 0 : 1;
}
