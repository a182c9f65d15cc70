// One cause of slowness for each rule of the findings, and its twin that follows the advice.
// Usage: causes RULE slow|mended
#include <cppbench/cppbench.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

std::mt19937 generator;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run does the same work

// The count is read again after each store, since a store to an int may change it.
struct Counters {
  int count;
  int* values;
};

[[gnu::noinline]] void add_one_by_one(Counters& counters, const int* more) {
  for (int i = 0; i < counters.count; ++i) counters.values[i] += more[i];  // scalar-loop
}

[[gnu::noinline]] void add_in_vectors(Counters& counters, const int* more) {
  for (int i = 0, count = counters.count; i < count; ++i) counters.values[i] += more[i];  // vectorised
}

void add_arrays(bool is_mended) {
  std::vector<int> values(2000);
  const std::vector<int> more(2000, 1);
  Counters counters{2000, values.data()};
  CPPBENCH_START();
  for (int round = 0; round < 10'000; ++round)
    (is_mended ? add_in_vectors : add_one_by_one)(counters, more.data());
}

[[gnu::noinline]] std::uint32_t walk(const std::vector<std::uint32_t>& next, int steps) {
  std::uint32_t at = 0;
  for (int step = 0; step < steps; ++step) at = next[at];  // missing-load
  return at;
}

void chase(bool is_mended) {
  std::vector<std::uint32_t> next(1 << 23);
  for (std::uint32_t at = 0; at < next.size(); ++at)
    next[at] = (is_mended ? at + 1 : at * 1'664'525 + 1'013'904'223) % next.size();
  CPPBENCH_START();
  cppbench::keep(walk(next, 1'000'000));
}

[[gnu::noinline]] int count_large(const std::vector<std::uint8_t>& values) {
  int count = 0;
  for (const std::uint8_t value : values) {
    if (value >= 128) cppbench::keep(++count);  // mispredicted-branch
  }
  return count;
}

void branch(bool is_mended) {
  std::vector<std::uint8_t> values(1'000'000);
  std::generate(values.begin(), values.end(), generator);
  if (is_mended) std::partition(values.begin(), values.end(), [](std::uint8_t value) { return value < 128; });
  CPPBENCH_START();
  for (int round = 0; round < 4; ++round) cppbench::keep(count_large(values));
}

[[gnu::noinline]] void fill_rows(bool is_mended) {
  std::vector<int> reused;
  for (int row = 0; row < 500'000; ++row) {
    std::vector<int> fresh;
    std::vector<int>& cells = is_mended ? reused : fresh;
    cells.assign(8, row);  // small-allocations
    cppbench::keep(cells.data());
  }
}

[[gnu::noinline]] void write_out(bool is_mended) {
  const int file = open("/dev/null", O_WRONLY);
  const std::string text(is_mended ? 4000 : 1, 'x');
  for (std::size_t written = 0; written < 20'000; written += text.size())
    cppbench::keep(write(file, text.data(), text.size()));  // small-system-calls
}

std::mutex mutex;

[[gnu::noinline]] std::uint64_t hash_for_a_while(std::uint64_t value) {
  for (int round = 0; round < 400'000; ++round) value = (value ^ value >> 13) * 0x9e3779b97f4a7c15;
  return value;
}

[[gnu::noinline]] void add_hashes(bool is_mended, std::uint64_t& sum) {
  for (int item = 1; item < 20; ++item) {
    const std::uint64_t early = is_mended ? hash_for_a_while(item) : 0;
    const std::lock_guard lock(mutex);  // contended-lock
    sum += is_mended ? early : hash_for_a_while(item);
  }
}

void share_a_lock(bool is_mended) {
  std::uint64_t sum = 0;
  std::thread first(add_hashes, is_mended, std::ref(sum));
  std::thread second(add_hashes, is_mended, std::ref(sum));
  add_hashes(is_mended, sum);
  first.join();
  second.join();
}

[[gnu::noinline]] bool is_same_name(const std::string& one, const std::string& other) { return one == other; }

[[gnu::noinline]] void find_twins(bool is_mended) {
  std::vector<std::string> names(2500);
  for (std::string& name : names) name = std::to_string(generator());
  if (is_mended) std::sort(names.begin(), names.end());
  for (std::size_t later = 1; later < names.size(); ++later) {
    for (std::size_t earlier = is_mended ? later - 1 : 0; earlier < later; ++earlier)
      cppbench::keep(is_same_name(names[earlier], names[later]));  // quadratic-calls
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(bool)> programs{
      {"scalar-loop", add_arrays},      {"missing-load", chase},           {"mispredicted-branch", branch},
      {"small-allocations", fill_rows}, {"small-system-calls", write_out}, {"contended-lock", share_a_lock},
      {"quadratic-calls", find_twins}};
  if (argc != 3 || programs.count(argv[1]) == 0) return 2;
  programs.find(argv[1])->second(std::string(argv[2]) == "mended");
}
