// Exits with 7 if everything arrived as CMakeLists.txt gives it.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

std::string content(std::FILE* file) {
  std::string text;
  for (int c = 0; file != nullptr && (c = std::fgetc(file)) != EOF;) text += static_cast<char>(c);
  return text;
}

std::string content(const std::string& path) { return content(std::fopen(path.c_str(), "r")); }

void expect(const std::string& found, const std::string& wanted) {
  if (found == wanted) return;
  std::fprintf(stderr, "found <%s>, wanted <%s>\n", found.c_str(), wanted.c_str());
  std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  expect(arguments.at(0), "");
  expect(arguments.at(1), "a;b");
  expect(arguments.at(2), "it's \"$HOME\" `x` \\ *");
  expect(arguments.at(3), "é\n€");
  expect(content(arguments.at(4)), "near");
  expect(content(arguments.at(5).substr(arguments.at(5).find('=') + 1)), "deep asset");
  expect(content("assets/deep/a b.txt"), "deep asset");
  expect(content(stdin), "from a file");
  expect(std::getenv("GREETING"), "a 'b' $c");
  expect(content("made-by-setup"), "ready\n");
  return std::remove("made-by-setup") == 0 ? 7 : 1;
}
