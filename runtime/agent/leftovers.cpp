#include "agent/leftovers.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "agent/procfs.h"

namespace cppbench::agent {
namespace {

constexpr Nanoseconds kLongestWaitForForks = 50'000 * kMicrosecond;

}  // namespace

Leftovers await_leftovers(const std::string& executable, const std::vector<pid_t>& strangers,
                          Nanoseconds ended) {
  Leftovers left;
  siginfo_t any_child{};
  struct stat program {};
  if (waitid(P_ALL, 0, &any_child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
      stat(executable.c_str(), &program) != 0)
    return left;
  while (left.outlived < kLongestWaitForForks) {
    bool has_forks = false;
    left.has_others = false;
    for (const pid_t child : children_of(getpid())) {
      struct stat running {};
      // One that has ended has no executable.
      if (std::count(strangers.begin(), strangers.end(), child) > 0 ||
          stat(process_file(child, "exe").c_str(), &running) != 0)
        continue;
      (running.st_ino == program.st_ino && running.st_dev == program.st_dev ? has_forks : left.has_others) =
          true;
    }
    if (!has_forks) break;
    left.outlived = now_ns() - ended;
    usleep(200);
  }
  return left;
}

}  // namespace cppbench::agent
