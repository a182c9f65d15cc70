// Parses the ISO 639-3 list of the world's languages, sorts it, and writes it back grouped by type.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

struct Language {
  std::string code;
  std::string name;
  std::string type;
};

std::string read_text(const char* path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<Language> parse_languages(const std::string& text) {
  const nlohmann::json document = nlohmann::json::parse(text);
  std::vector<Language> languages;
  for (const nlohmann::json& entry : document.at("639-3"))
    languages.push_back({entry.at("alpha_3"), entry.at("name"), entry.at("type")});
  return languages;
}

void sort_by_name(std::vector<Language>& languages) {
  std::sort(languages.begin(), languages.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
}

std::string grouped_by_type(const std::vector<Language>& languages) {
  nlohmann::json groups;
  for (const Language& language : languages) groups[language.type].push_back({language.code, language.name});
  return groups.dump();
}

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: json iso_639-3.json\n";
    return 2;
  }
  std::vector<Language> languages = parse_languages(read_text(argv[1]));
  sort_by_name(languages);
  std::cout << grouped_by_type(languages) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
