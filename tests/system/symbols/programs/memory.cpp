// Loops whose time goes to a load, to page faults, and to nothing but arithmetic.
#include <cstddef>
#include <cstdlib>

struct Node {
  Node* next;
  long value;
};

static inline long weigh(long value) { return value * value + 3; }

[[gnu::noinline]] long chase(const Node* node) {
  long sum = 0;
  for (; node; node = node->next) sum += weigh(node->value);
  return sum;
}

[[gnu::noinline]] long chase_twice(const Node* node) { return chase(node) + weigh(chase(node->next)); }

[[gnu::noinline]] void touch(volatile char* memory, std::size_t size) {
  for (std::size_t at = 0; at < size; at += 4096) {
    memory[at] = 1;  // faults here
  }
}

int main() {
  constexpr std::size_t kSize = 1 << 20;
  for (int round = 0; round < 20; ++round) touch(static_cast<char*>(std::malloc(kSize)), kSize);
  Node last{nullptr, 1};
  Node first{&last, 2};
  return chase_twice(&first) == 0;
}
