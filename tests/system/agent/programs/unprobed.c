/* A program without the probe. With an argument it goes on until stdin ends, and fails on any EINTR. */
#include <sys/epoll.h>

#include "spin.h"

DISTINCT static void unprobed_work(long microseconds) { spin(microseconds); }

int main(int argc, char** argv) {
  (void)argv;
  if (argc == 1) {
    unprobed_work(100000);
    return 0;
  }
  const int set = epoll_create1(0);
  struct epoll_event event = {EPOLLIN, {0}};
  epoll_ctl(set, EPOLL_CTL_ADD, 0, &event);
  int ready = 0;
  while ((ready = epoll_wait(set, &event, 1, 1)) == 0) unprobed_work(3000);
  return ready < 0;
}
