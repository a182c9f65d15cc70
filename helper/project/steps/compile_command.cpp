#include "project/steps/compile_command.h"

#include <utility>

namespace cppbench::project {

ToolWords operator+(ToolWords words, const ToolWords& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

bool CompileStep::assembles() const {
  return source.ends_with(".S") || source.ends_with(".s") || source.ends_with(".sx");
}

std::optional<CompileStep> parse_compile_step(const ToolWords& command) {
  CompileStep step;
  for (auto word = command.begin(); word != command.end(); ++word) {
    const bool has_value = word + 1 != command.end();
    step.precompiles_header |= *word == "-emit-pch" || *word == "c-header" || *word == "c++-header";
    if (*word == "-o" && has_value) {
      step.object = *++word;
    } else if (*word == "-c" && word + 2 == command.end()) {
      step.source = *++word;
    } else if (*word == "-MD" || *word == "-MMD") {
      step.dependency_flags.push_back(*word);
    } else if ((*word == "-MF" || *word == "-MT") && has_value) {
      if (*word == "-MF") step.dependency_file = word[1];
      step.dependency_flags.insert(step.dependency_flags.end(), word, word + 2);
      ++word;
    } else {
      step.compiler.push_back(*word);
    }
  }
  if (step.source.empty() || step.object.empty()) return std::nullopt;
  return step;
}

std::vector<std::string> parse_dependencies(std::string_view text) {
  std::vector<std::string> files;
  std::string word;
  bool is_target = true;  // the words before a line's colon
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\\ ") || rest.starts_with("\\#") || rest.starts_with("$$")) {
      word += text[++at];
    } else if (rest.empty() || rest.starts_with(' ') || rest.starts_with('\n') || rest.starts_with("\\\n")) {
      if (!is_target && !word.empty()) files.push_back(word);
      is_target = rest.starts_with('\n') || (is_target && !word.ends_with(':'));
      if (rest.starts_with('\\')) ++at;
      word.clear();
    } else {
      word += text[at];
    }
  }
  return files;
}

}  // namespace cppbench::project
