// Each case spends known amounts of CPU time in functions of its own, and aborts if a sampler disturbs it.
#include <cppbench/cppbench.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

#include "spin.h"

void require(bool condition) {
  if (!condition) std::abort();
}

void in_child(void (*work)()) {
  if (fork() == 0) {
    work();
    _exit(0);
  }
  int status = 1;
  require(wait(&status) > 0 && status == 0);
}

void* plugin_function(void* plugin, const char* name) {
  require(plugin != nullptr);
  return dlsym(plugin, name);
}

DISTINCT void main_work() { spin(80'000); }
DISTINCT void thread_work() { spin(60'000); }
DISTINCT void fork_work() { spin(40'000); }
DISTINCT void exec_work() { spin(20'000); }

void family() {
  // Daemons do all this.
  require(chdir("/") == 0);
  for (int descriptor = 3; descriptor < 100; ++descriptor) close(descriptor);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);

  std::thread thread(thread_work);
  main_work();
  thread.join();
  in_child(fork_work);
  setenv("CASE", "exec_work", 1);
  in_child([] { execl("/proc/self/exe", "again", nullptr); });
}

DISTINCT void kernel_reads() {
  static char buffer[32 << 20];
  const int zeros = open("/dev/zero", O_RDONLY);
  const long end = thread_microseconds() + 100'000;
  while (thread_microseconds() < end) require(read(zeros, buffer, sizeof buffer) == sizeof buffer);
  spin(end + 50'000 - thread_microseconds());
}

DISTINCT void touch_pages(int pages) {
  const std::size_t size = pages * sysconf(_SC_PAGESIZE);
  void* memory = mmap(nullptr, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, size, MADV_NOHUGEPAGE);
  for (int page = 0; page < pages; ++page) static_cast<volatile char*>(memory)[page * (size / pages)] = 1;
  munmap(memory, size);
}

DISTINCT void kernel_faults() {
  const long end = thread_microseconds() + 75'000;
  while (thread_microseconds() < end) touch_pages(256);
}

DISTINCT void user_work() { spin(75'000); }

void kernel() {
  kernel_reads();
  user_work();
  kernel_faults();
}

void calm() {
  std::atomic<bool> done{false};
  std::thread busy([&] {
    while (!done) spin(1000);
  });
  const int set = epoll_create1(0);
  for (int round = 0; round < 60; ++round) {
    epoll_event event;
    const timespec pause{0, 100'000};
    spin(700);
    require(poll(nullptr, 0, 1) == 0);
    spin(700);
    require(nanosleep(&pause, nullptr) == 0);
    spin(700);
    require(epoll_wait(set, &event, 1, 1) == 0);
  }
  // The C library does this by signalling every thread.
  require(setuid(getuid()) == 0);
  done = true;
  busy.join();

  // Copying these page tables takes longer than a tick.
  const std::size_t size = std::size_t{512} << 20;
  void* memory = mmap(nullptr, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, size, MADV_NOHUGEPAGE);
  std::memset(memory, 1, size);
  for (int round = 0; round < 3; ++round) in_child([] {});
}

void load_and_throw() {
  for (const long end = thread_microseconds() + 150'000; thread_microseconds() < end;) {
    dlclose(dlopen(FIRST_PLUGIN, RTLD_NOW));
    try {
      throw std::runtime_error("thrown");
    } catch (const std::runtime_error& error) {
      require(*error.what() == 't');
    }
  }
}

void loader() {
  std::thread other(load_and_throw);
  load_and_throw();
  other.join();
}

void plugins() {
  for (const char* path : {FIRST_PLUGIN, SECOND_PLUGIN}) {
    void* plugin = dlopen(path, RTLD_NOW);
    reinterpret_cast<void (*)()>(plugin_function(plugin, "run"))();
    dlclose(plugin);
  }
}

void strangers() {
  reinterpret_cast<void (*)()>(plugin_function(dlopen(FIRST_PLUGIN, RTLD_NOW), "run_in_thread"))();
  thread_work();  // the C library has just taken the timer's signal
  in_child([] {
    main_work();  // which the next program must not be charged with
    execl(UNPROBED, UNPROBED, nullptr);
  });
}

template <int Size>
DISTINCT void under_large_frame() {
  volatile char frame[Size];
  for (volatile char& byte : frame) byte = 1;
  user_work();
  frame[0] = 0;
}

DISTINCT void brief_quarter() { spin(50); }
DISTINCT void brief_rest() { spin(150); }

void brief() {
  brief_quarter();
  brief_rest();
}

DISTINCT void brief_thread() { spin(200); }

void brief_threads() {
  for (int count = 0; count < 400; ++count) std::thread(brief_thread).join();
  main_work();
}

void region() {
  user_work();
  CPPBENCH_START();
  fork_work();
  CPPBENCH_STOP();
  exec_work();
}

std::mutex turn;

DISTINCT void sleeps() { require(usleep(80'000) == 0); }

DISTINCT void waits_for_mutex() {
  const std::lock_guard<std::mutex> lock(turn);
  require(getpid() > 0);
}

void waits() {
  const auto start = std::chrono::steady_clock::now();
  turn.lock();
  std::atomic<bool> began{false};
  std::thread other([&] {
    began = true;
    waits_for_mutex();
  });
  while (!began) std::this_thread::yield();
  sleeps();
  turn.unlock();
  other.join();
  // Neither wait can have been longer than this, however busy the machine is.
  const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  if (const char* log = std::getenv("ELAPSED_LOG"))
    std::ofstream(log, std::ios::app) << elapsed.count() << '\n';
  exec_work();
}

DISTINCT void writes(int count) {
  for (int index = 0; index < count; ++index) require(write(STDOUT_FILENO, "", 1) == 1);
}

DISTINCT void fails_to_access() {
  for (int index = 0; index < 7; ++index) require(access("/no/such/file", F_OK) != 0);
}

void system_calls() {
  CPPBENCH_START();
  writes(100);
  fails_to_access();
  std::thread([] { writes(20); }).join();
  in_child([] { writes(3); });
  CPPBENCH_STOP();
}

int main() {
  const std::map<std::string, void (*)()> cases{
      {"family", family},
      {"exec_work", exec_work},
      {"kernel", kernel},
      {"faults", [] { touch_pages(3000); }},
      {"calm", calm},
      {"loader", loader},
      {"plugins", plugins},
      {"strangers", strangers},
      {"deep", under_large_frame<40'000>},
      {"deeper", under_large_frame<300'000>},
      {"brief", brief},
      {"brief_threads", brief_threads},
      {"region", region},
      {"waits", waits},
      {"system_calls", system_calls},
  };
  cases.at(std::getenv("CASE"))();
}
