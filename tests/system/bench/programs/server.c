// An HTTP server on loopback, for one connection at a time: server PORT HABIT
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef WORK
#define WORK 200000
#endif
#ifndef NAP
#define NAP 2000
#endif

static const char* habit;
static volatile unsigned sink;
static void* volatile block;

static int has_habit(const char* name) { return strcmp(habit, name) == 0; }

__attribute__((noinline)) void load_tables(void) {
  enum { kBytes = 64 << 20 };
  block = memset(malloc(kBytes), 1, kBytes);
  while (clock() < CLOCKS_PER_SEC / 5) {
    for (int step = 0; step < 100000; ++step) sink = sink + 1;
  }
  free(block);
}

__attribute__((noinline)) void handle_request(void) {
  block = malloc(100);
  for (int step = 0; step < WORK; ++step) sink = sink * 3 + 1;
  free(block);
}

static void serve(int connection) {
  static const char kAnswer[] = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
  char request[1024];
  while (read(connection, request, sizeof request) > 0) {
    if (has_habit("crashes")) abort();
    if (has_habit("sleeps")) usleep(NAP);
    if (!has_habit("answers_first")) handle_request();
    // Held back like this, the answer leaves together with the end of the connection.
    const int flags = MSG_NOSIGNAL | (has_habit("closes_first") ? MSG_MORE : 0);
    if (send(connection, kAnswer, sizeof kAnswer - 1, flags) < 0 || has_habit("closes_first")) break;
    if (has_habit("answers_first")) {
      for (int again = 0; again < 100; ++again) handle_request();
    }
  }
  close(connection);
}

static void end_in_order(int signal) {
  (void)signal;
  _exit(has_habit("fails_at_the_end") ? 7 : 0);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  habit = argv[2];
  if (has_habit("ignores_term")) signal(SIGTERM, SIG_IGN);
  if (has_habit("handles_term") || has_habit("fails_at_the_end")) signal(SIGTERM, end_in_order);
  if (has_habit("hangs")) pause();

  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  const int reuses = !has_habit("closes_first");
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &reuses, sizeof reuses);
  if (has_habit("shares_port")) setsockopt(listener, SOL_SOCKET, SO_REUSEPORT, &reuses, sizeof reuses);
  const struct sockaddr_in address = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}, {0}};
  if (bind(listener, (const struct sockaddr*)&address, sizeof address) != 0 || listen(listener, 16) != 0) {
    perror("bind");
    return 1;
  }
  if (has_habit("leaves_worker") && fork() == 0) {
    setsid();
    pause();
  }
  if (has_habit("daemon") && fork() != 0) return 0;
  if (has_habit("starts_slowly") || has_habit("daemon")) load_tables();
  puts("listening");
  fflush(stdout);
  if (has_habit("speaks_early")) {
    while (clock() < CLOCKS_PER_SEC / 2) sink = sink + 1;
  }

  do {
    const int connection = accept(listener, NULL, NULL);
    if (!has_habit("forks")) {
      serve(connection);
    } else if (fork() == 0) {
      serve(connection);
      _exit(0);
    } else {
      close(connection);
    }
  } while (!has_habit("quits"));
  return 0;
}
