// Cost of one instrumented call when several functions take turns. Usage: callees COUNT [FUNCTIONS]
// That many are called through one pointer. Without the number, all are called directly.
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>

template <std::size_t>
[[gnu::noinline]] std::uint64_t leaf(std::uint64_t x) {
  asm volatile("" : "+r"(x));
  return x + 1;
}

using Leaf = std::uint64_t (*)(std::uint64_t);
constexpr std::size_t kLeaves = 1000;

template <std::size_t... kIndex>
constexpr std::array<Leaf, kLeaves> all_leaves(std::index_sequence<kIndex...>) {
  return {leaf<kIndex>...};
}

template <std::size_t... kIndex>
std::uint64_t call_directly(std::uint64_t x, std::index_sequence<kIndex...> /*all*/) {
  const int in_order[] = {(x = leaf<kIndex>(x), 0)...};
  return x + in_order[0];
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const std::uint64_t count = std::strtoull(argv[1], nullptr, 10);
  const std::size_t functions = argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 0;
  if (functions > kLeaves) return 2;
  static constexpr auto table = all_leaves(std::make_index_sequence<kLeaves>());
  const Leaf* const leaves = table.data();
  std::uint64_t x = 0;
  const auto start = std::chrono::steady_clock::now();
  while (functions == 0 && x < count) x = call_directly(x, std::make_index_sequence<kLeaves>());
  while (x < count) {
    for (std::size_t index = 0; index < functions; ++index) x = leaves[index](x);
  }
  const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
  std::printf("%.2f ns/call\n", took.count() / static_cast<double>(x));
}
