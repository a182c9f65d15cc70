#include "project/word_files.h"

#include "support/text.h"

namespace cppbench::project {

std::string pack_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(word).push_back('\0');
  return text;
}

std::vector<std::string> unpack_words(std::string_view text) {
  std::vector<std::string> words = split(text, '\0');
  if (!words.empty()) words.pop_back();
  return words;
}

std::vector<std::string> read_words(const fs::path& file) {
  return unpack_words(fs::exists(file) ? read_file(file) : "");
}

void write_words(const fs::path& file, const std::vector<std::string>& words) {
  write_file_if_changed(file, pack_words(words));
}

}  // namespace cppbench::project
