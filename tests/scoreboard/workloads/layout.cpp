// Three hot loops behind a function that never runs. -DPAD=1, 17, 33, ... moves them without changing their
// work.
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#define TEXT(x) #x
#define SKIP(bytes) ".skip " TEXT(bytes) ", 0x90"
[[gnu::used, gnu::noinline]] void unrelated() { asm volatile(SKIP(PAD)); }

[[gnu::noinline]] long count_words(const std::string& text) {
  long words = 0;
  bool inside = false;
  for (char c : text) {
    if (c == ' ' || c == '\n')
      inside = false;
    else if (!inside)
      inside = true, ++words;
    asm volatile("" : "+r"(words));
  }
  return words;
}

[[gnu::noinline]] std::uint64_t interpret(const std::vector<std::uint8_t>& code, long rounds) {
  std::uint64_t a = 1, b = 2;
  for (long round = 0; round < rounds; ++round)
    for (std::uint8_t op : code) switch (op) {
        case 0:
          a += b;
          break;
        case 1:
          a ^= b << 1;
          break;
        case 2:
          b += 3;
          break;
        case 3:
          a *= 3;
          break;
        case 4:
          b ^= a;
          break;
        case 5:
          a -= 7;
          break;
        default:
          b >>= 1;
      }
  return a + b;
}

[[gnu::noinline]] long next(long x) {
  asm volatile("" : "+r"(x));
  return x + 1;
}

[[gnu::noinline]] long call_often(long times) {
  long x = 0;
  for (long i = 0; i < times; ++i) x = next(x);
  return x;
}

int main() {
  std::string text;
  for (int i = 0; i < 2000; ++i) text += "the quick brown fox\n";
  long sum = 0;
  for (int i = 0; i < 100; ++i) sum += count_words(text);
  sum += interpret({0, 1, 2, 3, 4, 5, 6, 0, 2, 4, 1, 3, 5}, 200'000) + call_often(2'000'000);
  std::printf("%ld\n", sum);
}
