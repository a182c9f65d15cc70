// cppbench::keep takes any value, and keeps the work behind it.
#include <cppbench/cppbench.h>

struct Uncopyable {
  Uncopyable() {}
  Uncopyable(const Uncopyable&) = delete;
  void operator&() const = delete;
  char bytes[4096] = {};
};

struct Bits {
  unsigned low : 3;
};

void keep_every_kind(int number);
void keep_a_product(int number);

void keep_every_kind(int number) {
  const Uncopyable large;
  const int array[3] = {number, 2, 3};
  const Bits bits = {1};
  volatile int changing = 0;
  cppbench::keep(large);
  cppbench::keep(array);
  cppbench::keep(bits.low);
  cppbench::keep(changing);
  cppbench::keep(&number);
  cppbench::keep(number * 0.5);
  cppbench::keep(nullptr);
}

void keep_a_product(int number) { cppbench::keep(number * 12345); }
