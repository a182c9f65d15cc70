#include "project/steps/compile_inputs.h"

#include <algorithm>
#include <set>

#include "project/copy/source_scan.h"
#include "project/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

std::string without_side(std::string_view text, const fs::path& mirror) {
  return replaced(text, mirror.parent_path().filename().native(), "");
}

bool is_in_mirror(const std::string& path, const fs::path& mirror) {
  return !path.starts_with('/') || path.starts_with(mirror.native());
}

/// A file outside the mirror is the same one for every side, so it need not be read.
std::string outside_stamp(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? std::to_string(change_stamp(status)) : "absent";
}

bool is_precompiled(std::string_view path) { return path.ends_with(".gch") || path.ends_with(".pch"); }

/// Such as a compiler, a plugin or a profile.
std::string fingerprint_named_file(const std::string& word, const fs::path& mirror) {
  const bool is_option = word.starts_with('-');
  std::string path = word.substr(is_option ? word.find('=') + 1 : word.starts_with('@') ? 1 : 0);
  if (!is_option && word.find('/') == std::string::npos) path = find_on_path(word).value_or(path);
  std::error_code no_path;
  if (word.starts_with("-D") || is_precompiled(path) || !fs::is_regular_file(path, no_path)) return "";
  return is_in_mirror(path, mirror) ? fingerprint(without_side(MappedFile(path).bytes(), mirror))
                                    : outside_stamp(path);
}

bool is_read_by_compilers(std::string_view variable) {
  const std::string_view name = variable.substr(0, variable.find('='));
  if (name == "MAKEFLAGS" || name == "MFLAGS") return false;
  return name.ends_with("PATH") || name.find("FLAGS") != std::string_view::npos ||
         starts_with_any(name, {"GCC_", "CCC_", "SOURCE_DATE_EPOCH"});
}

/// A response file hides flags, and a map of C++ modules names inputs that no list has.
bool hides_inputs(const std::string& word) {
  if (word.starts_with('@'))
    return !fs::is_regular_file(word.substr(1)) || !trim(read_file(word.substr(1))).empty();
  constexpr std::string_view kMapper = "-fmodule-mapper=";
  if (!word.starts_with(kMapper))
    return starts_with_any(word, {"-fmodule-file", "-fprebuilt-module"}) || word == "-fmodules";
  const std::string map = word.substr(kMapper.size());
  return !fs::is_regular_file(map) || read_file(map).find(".gcm") != std::string::npos;
}

std::vector<std::string> precompiled_dependencies(const CompileStep& step) {
  std::vector<std::string> files;
  for (const std::string& word : step.compiler) {
    for (const std::string& precompiled : {word, word + ".gch"}) {
      std::error_code no_path;
      if (is_precompiled(precompiled) && fs::exists(inputs_of_precompiled(precompiled), no_path))
        files = files + parse_dependencies(read_file(inputs_of_precompiled(precompiled)));
    }
  }
  return files;
}

/// A compiler lists the headers that it found, but not where it looked in vain. A side may have a file there,
/// so every file of a wanted name counts that the search could reach.
class HeaderSearch {
 public:
  void look_in(const fs::path& folder) { pending_.push_back(tidy(fs::absolute(folder))); }

  void want(const fs::path& header) {
    files_.insert(header.filename());
    for (const fs::path& folder : header.parent_path()) folders_.insert(folder);
  }

  /// Those in __has_include(<name>), and in the macros that wrap it.
  void want_tested_headers(std::string_view source) {
    for (const std::string_view test : {"has_include", "HAS_INCLUDE"}) {
      for (std::size_t at = 0; (at = source.find(test, at)) != std::string_view::npos; at += test.size()) {
        const std::string_view line = source.substr(at, source.find('\n', at) - at);
        const std::size_t start = line.find_first_of("<\"") + 1;
        if (start != 0) want(line.substr(start, line.find_first_of(">\"", start) - start));
      }
    }
  }

  std::set<std::string> reachable() {
    std::set<std::string> found, searched;
    while (!pending_.empty()) {
      const fs::path folder = std::move(pending_.back());
      pending_.pop_back();
      if (!searched.insert(folder).second) continue;
      std::error_code absent;
      for (const auto& entry : fs::directory_iterator(folder, absent)) {
        const std::string name = entry.path().filename();
        if (files_.contains(name)) found.insert(entry.path());
        if (folders_.contains(name) && !entry.is_symlink() && entry.is_directory()) pending_.push_back(entry);
      }
    }
    return found;
  }

 private:
  std::vector<fs::path> pending_;
  std::set<std::string> files_, folders_;
};

std::vector<std::string> include_folders(const ToolWords& words) {
  std::vector<std::string> folders;
  for (auto word = words.begin(); word != words.end(); ++word) {
    for (const std::string_view option : {"-I", "-isystem", "-iquote", "-idirafter"}) {
      if (!word->starts_with(option)) continue;
      const bool is_apart = *word == option && word + 1 != words.end();
      folders.push_back(is_apart ? word[1] : word->substr(option.size()));
    }
  }
  return folders;
}

}  // namespace

std::string fingerprint_command(const CompileStep& step, const fs::path& mirror) {
  std::string text = fs::current_path();
  for (const std::string& word : step.compiler + step.dependency_flags + ToolWords{step.object, step.source})
    text += '\0' + word;
  for (const std::string& word : step.compiler) text += fingerprint_named_file(word, mirror);
  std::vector<std::string> variables = own_environment();
  std::ranges::sort(variables);
  for (const std::string& variable : variables) {
    if (is_read_by_compilers(variable)) text += '\0' + variable;
  }
  return fingerprint(without_side(text, mirror));
}

std::string fingerprint_inputs(const CompileStep& step, const std::vector<std::string>& dependencies,
                               const fs::path& mirror) {
  if (step.assembles() || std::ranges::any_of(step.compiler, hides_inputs)) return "";
  HeaderSearch search;
  for (const std::string& folder : include_folders(step.compiler)) {
    if (!folder.empty() && is_in_mirror(folder, mirror)) search.look_in(folder);
  }
  std::string text;
  for (const std::string& file : dependencies + precompiled_dependencies(step)) {
    if (is_precompiled(file)) continue;
    search.want(file);
    if (!is_in_mirror(file, mirror) || !fs::is_regular_file(file)) {
      text += outside_stamp(file);
      continue;
    }
    const std::string source = read_file(file);
    if (source.find(".incbin") != std::string::npos || source.find(".include \\\"") != std::string::npos)
      return "";
    text += fingerprint(without_side(source, mirror));
    search.look_in(fs::absolute(file).parent_path());
    search.want_tested_headers(source);
  }
  for (const std::string& file : search.reachable()) text += file;
  return fingerprint(without_side(text, mirror));
}

}  // namespace cppbench::project
