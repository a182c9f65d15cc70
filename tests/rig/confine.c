// confine COMMAND...: runs a command in a new user namespace with the same ids, and refuses it AF_VSOCK.
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool map_ids(pid_t process, const char* file) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", process, file);
  FILE* map = fopen(path, "w");
  return map != NULL && fputs("0 0 65536\n", map) >= 0 && fclose(map) == 0;
}

// Only a process outside the namespace may map more than one id, so a child stays behind to do it.
static bool enter_user_namespace(void) {
  const pid_t self = getpid();
  int entered[2];
  char signal = 0;
  if (pipe(entered) != 0) return false;
  if (fork() == 0) {
    close(entered[1]);
    _exit(read(entered[0], &signal, 1) == 1 && map_ids(self, "uid_map") && map_ids(self, "gid_map") ? 0 : 1);
  }
  int status = 0;
  if (unshare(CLONE_NEWUSER) != 0 || write(entered[1], &signal, 1) != 1 || wait(&status) < 0) return false;
  close(entered[0]);
  close(entered[1]);
  return status == 0;
}

static bool refuse_vsock(void) {
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_VSOCK, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

int main(int argc, char** argv) {
  if (argc > 1 && enter_user_namespace() && refuse_vsock()) execvp(argv[1], argv + 1);
  perror("confine");
  return 127;
}
