// What can happen to a program while it allocates. The argument chooses.
#include <cppbench/cppbench.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <thread>
#include <vector>

#include "kept.h"

extern "C" [[gnu::weak]] char* prebuilt_copy(const char* text);

constexpr size_t kMiB = 1 << 20;

APART void churn(int count, size_t size = 10) {
  for (int index = 0; index < count; ++index) free(kept(malloc(size)));
}

APART void* before_the_fork() { return kept(malloc(kMiB)); }
APART void in_the_child() { free(kept(malloc(1000))); }

APART void forks() {
  void* inherited = before_the_fork();
  churn(100);
  const pid_t child = fork();
  churn(10);
  free(inherited);
  if (child == 0) {
    in_the_child();
    exit(0);
  }
  waitpid(child, nullptr, 0);
}

APART void crashes() {
  churn(1234);
  raise(SIGKILL);
}

APART void* outside() { return kept(malloc(kMiB)); }
APART void* inside() { return kept(malloc(300)); }

APART void marks_regions() {
  void* before = outside();
  CPPBENCH_START();
  void* within = inside();
  free(before);
  CPPBENCH_STOP();
  free(outside());
  free(within);
  CPPBENCH_START();
  free(inside());
  CPPBENCH_STOP();
}

APART void branches(int depth) {
  free(kept(malloc(8)));
  if (depth == 0) return;
  kept(branches)(depth - 1);
  kept(branches)(depth - 1);
  kept("no tail call");
}

APART void descends(int depth) {
  depth == 0 ? free(kept(malloc(9))) : kept(descends)(depth - 1);
  kept("no tail call");
}

APART void after_a_throw() { free(kept(malloc(7))); }

APART void recurses() {
  branches(16);
  descends(50'000);
  try {
    kept(new char[*kept(&kMiB) << (8 * sizeof(size_t) - 22) | *kept(&kMiB) << (8 * sizeof(size_t) - 23)]);
  } catch (const std::bad_alloc&) {
  }
  after_a_throw();
}

constexpr int kThreads = 4;
constexpr int kBlocks = 20'000;

APART void produces(std::vector<void*>& blocks) {
  for (void*& block : blocks) {
    block = kept(malloc(100));
    churn(1, 0);
  }
}

// Twice, all the threads fill their lists, and then each empties its neighbour's.
APART void shares_among_threads() {
  std::vector<std::vector<void*>> lists(kThreads, std::vector<void*>(kBlocks));
  std::atomic<int> arrivals{0};
  const auto meet = [&](int meeting) {
    for (++arrivals; arrivals < meeting * kThreads;) std::this_thread::yield();
  };
  std::vector<std::thread> threads;
  for (int own = 0; own < kThreads; ++own) {
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): the test counts these allocations
    threads.emplace_back([&, own] {
      for (int round = 0; round < 2; ++round) {
        produces(lists[own]);
        meet(2 * round + 1);
        for (void* block : lists[(own + 1) % kThreads]) free(block);
        meet(2 * round + 2);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (int index = 0; index < 500; ++index) std::thread(churn, 1, 5).join();
}

char* map(size_t size, int protection) {
  return static_cast<char*>(mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}
APART char* maps_an_arena() { return kept(map(32 * kMiB, PROT_READ | PROT_WRITE)); }
APART char* maps_more() { return kept(map(16 * kMiB, PROT_READ | PROT_WRITE)); }
APART char* only_reserves() { return kept(map(64 * kMiB, PROT_NONE)); }
APART char* takes_from_the_heap() { return kept(static_cast<char*>(malloc(24 * kMiB))); }

APART void maps() {
  only_reserves();
  char* arena = maps_an_arena();
  munmap(arena + 8 * kMiB, 8 * kMiB);
  char* more = maps_more();
  char* block = takes_from_the_heap();
  for (auto [begin, size] : {std::pair(arena, 8), {arena + 16 * kMiB, 16}, {more, 16}, {block, 24}})
    kept(memset(begin, 1, size * kMiB));
  free(block);
}

APART void uses_a_library() { free(kept(prebuilt_copy("text"))); }

APART void loads(const char* path, size_t size) {
  void* plugin = dlopen(path, RTLD_LAZY);
  reinterpret_cast<void (*)(size_t)>(dlsym(plugin, "run"))(size);
  dlclose(plugin);
}

int main(int, char** argv) {
  const std::string event = argv[1];
  if (event == "fork") forks();
  if (event == "crash") crashes();
  if (event == "regions") marks_regions();
  if (event == "recursion") recurses();
  if (event == "threads") shares_among_threads();
  if (event == "mappings") maps();
  if (event == "prebuilt") uses_a_library();
  for (int index = 2; event == "plugins" && index < 4; ++index) loads(argv[index], 100 * index);
}
