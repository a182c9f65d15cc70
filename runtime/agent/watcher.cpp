#include "agent/watcher.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

namespace cppbench::agent {

void collect_and_wait(Conversation& conversation, const Watchers& watchers, std::vector<pollfd>& descriptors,
                      Nanoseconds deadline) {
  for (Watcher* watcher : watchers) {
    deadline = std::min(deadline, watcher->collect());
    watcher->add_descriptors(descriptors);
  }
  conversation.wait(descriptors, deadline);
}

std::optional<ProcessEnd> report_changes(const Watchers& watchers, std::initializer_list<pid_t> awaited) {
  // A traced program can keep us here for ever, but its timeout and the helper need a look now and then.
  const Nanoseconds leave_by = now_ns() + 5 * kMillisecond;
  ProcessEnd change;
  for (pid_t tid = 0; (tid = wait4(-1, &change.status, WNOHANG | __WALL, &change.usage)) > 0;) {
    change.time = now_ns();
    for (Watcher* watcher : watchers) watcher->task_changed(tid, change.status);
    change.pid = tid;
    if (std::count(awaited.begin(), awaited.end(), tid) != 0 && !WIFSTOPPED(change.status)) return change;
    if (change.time > leave_by) {
      kill(getpid(), SIGCHLD);  // so that we come back for the rest
      break;
    }
  }
  return std::nullopt;
}

}  // namespace cppbench::agent
