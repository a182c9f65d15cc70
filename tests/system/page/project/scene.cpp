// A small game loop with something for every view of the report, and with text that looks like markup.
#include <cppbench/cppbench.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>

namespace {

constexpr int kFrames = 12;
volatile std::uint64_t sink;

struct img {};

[[gnu::noinline]] std::uint64_t integrate(std::uint64_t state, int steps) {
  // </script><!-- <script>alert(1)</script>
  for (int step = 0; step < steps; ++step) state = (state ^ state >> 7) * 6364136223846793005U + 1;
  return state;
}

template <typename Tag>
[[gnu::noinline]] void script() {
  sink = integrate(sink, 100000);
}

[[gnu::noinline]] void never_sampled() { sink = sink + 1; }

[[gnu::noinline]] void sort_sprites(int frame) {
  CPPBENCH_ZONE("sort");
  std::vector<std::uint32_t> depths(8000);
  std::uint32_t state = frame + 1;
  for (std::uint32_t& depth : depths) depth = state = state * 1664525 + 1013904223;
  std::sort(depths.begin(), depths.end());
  sink = depths[depths.size() / 2];
}

#ifdef REGRESSED
[[gnu::noinline]] void check_collisions() { sink = integrate(sink, 4000000); }
#endif

[[gnu::noinline]] void physics() {
  CPPBENCH_ZONE("</script><img src=x onerror=alert(1)>");
  sink = integrate(sink, 600000);
#ifdef REGRESSED
  check_collisions();
#endif
}

[[gnu::noinline]] void log_frame(int log) { sink = write(log, "frame\n", 6); }

[[gnu::noinline]] void load_assets() {
  CPPBENCH_ZONE("load");
  const std::vector<char> textures(1 << 20, 1);
  cppbench::keep(textures.data());
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

}  // namespace

int main() {
  std::thread loader(load_assets);
  const int log = open("/dev/null", O_WRONLY);
  for (int frame = 0; frame < kFrames; ++frame) {
    CPPBENCH_FRAME("render");
    CPPBENCH_COUNTER("sprites", 8000 + frame * frame * 50);
    physics();
    script<img>();
    sort_sprites(frame);
    log_frame(log);
  }
  CPPBENCH_MARK("done");
  never_sampled();
  loader.join();
}
