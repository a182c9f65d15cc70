// Functions of many shapes, for comparing names, lines and inline chains.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

volatile int sink;

// The linker discards this, and its line rows then lie over the first real code of a PIE.
void never_called() {
#define TEN(x) x x x x x x x x x x
  TEN(TEN(TEN(sink = 1; sink = 2;)))
}

namespace ns {

inline int innermost(int value) { return value * sink + 7; }

inline int inner(int value) {
  const int first = innermost(value);
  return first ^ sink;
}

[[gnu::noinline]] int parse(std::string_view text) {
  int sum = 0;
  for (const char letter : text) sum += inner(letter);
  if (sum == 42) throw std::runtime_error("cold");
  return sum;
}

}  // namespace ns

namespace {

struct Table {
  std::map<std::string, unsigned long> counts;

  [[gnu::noinline]] void add(const std::string& word) { ++counts[word]; }
  [[gnu::noinline]] bool operator<(const Table& other) const {
    return counts.size() < other.counts.size() + sink;
  }
};

}  // namespace

[[gnu::noinline]] static long combine(const std::vector<long>& values, long (*step)(long),
                                      const char* const* names, const int (&fixed)[2]) {
  return step(values[0]) + names[0][0] + fixed[sink];
}

template <typename Number, unsigned kFactor>
[[gnu::noinline]] static Number scale(Number value) {
  return value * kFactor + sink;
}

template <typename Function>
[[gnu::noinline]] int apply(Function function) {
  return function(sink) + 1;
}

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  Table table;
  table.add(arguments[0]);
  std::vector<long> values(count, 3);
  std::sort(values.begin(), values.end());
  const int fixed[] = {count, 2};
  sink = apply([count](int value) { return value * count + sink; });
  sink = apply([count](int value) { return value / count - sink; });
  sink = scale<unsigned long, 3>(count) + scale<short, 5>(count);
  return ns::parse(arguments[0]) + (table < Table()) + combine(values, std::labs, arguments, fixed);
}
