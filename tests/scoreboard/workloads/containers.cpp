// Deeply inlined standard-library code, for as many seconds of CPU time as the argument says.
#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

[[gnu::noinline]] std::vector<std::string> make_words(unsigned seed) {
  std::vector<std::string> words(5000);
  for (std::string& word : words) word = std::to_string((seed = seed * 1664525 + 1013904223) % 3000);
  return words;
}

template <typename Map>
[[gnu::noinline]] std::size_t count_distinct(const std::vector<std::string>& words) {
  Map counts;
  for (const std::string& word : words) ++counts[word];
  return counts.size();
}

int main(int count, char** arguments) {
  const double seconds = count > 1 ? std::strtod(arguments[1], nullptr) : 1;
  std::size_t total = 0;
  for (unsigned round = 0; static_cast<double>(std::clock()) < seconds * CLOCKS_PER_SEC; ++round) {
    std::vector<std::string> words = make_words(round);
    total += count_distinct<std::map<std::string, int>>(words);
    total += count_distinct<std::unordered_map<std::string, int>>(words);
    std::sort(words.begin(), words.end(), [](const auto& a, const auto& b) { return a > b; });
  }
  return total == 0;
}
