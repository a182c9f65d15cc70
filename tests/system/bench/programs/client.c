// client PORT REQUESTS MILLISECONDS_OF_OWN_WORK
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

__attribute__((noinline)) void clients_own_work(int milliseconds) {
  while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000)) {
  }
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  clients_own_work(atoi(argv[3]));
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  const struct sockaddr_in address = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}, {0}};
  if (connect(connection, (const struct sockaddr*)&address, sizeof address) != 0) {
    perror("connect");
    return 1;
  }
  char answer[1024];
  for (int request = 0; request < atoi(argv[2]); ++request) {
    if (write(connection, "GET", 3) != 3 || read(connection, answer, sizeof answer) <= 0) return 1;
  }
  printf("answered %s\n", argv[2]);
  return 0;
}
