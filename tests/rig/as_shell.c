// as-shell COMMAND...: runs a command as Android's shell user.
#include <grp.h>
#include <stdio.h>
#include <unistd.h>

enum { kShellUser = 2000 };

int main(int argc, char** argv) {
  if (argc > 1 && setgroups(0, NULL) == 0 && setgid(kShellUser) == 0 && setuid(kShellUser) == 0)
    execv(argv[1], argv + 1);
  perror("as-shell");
  return 127;
}
