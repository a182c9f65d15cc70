#include "project/steps/guided_compile.h"

#include <algorithm>

#include "project/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::string_view kUseFile = "-fprofile-use=";

std::string outside_mirror(const fs::path& path, const fs::path& mirror) {
  return moved(fs::absolute(path), mirror, "/").value_or(path);
}

/// What follows the "=" of the last of these flags.
std::string flag_value(const ToolWords& words, std::initializer_list<std::string_view> flags) {
  const auto last =
      std::find_if(words.rbegin(), words.rend(), [&](auto& word) { return starts_with_any(word, flags); });
  return last == words.rend() ? "" : last->substr(last->find('=') + 1);
}

/// Where GCC would look for this object's counts in the user's build.
fs::path gcc_profile_name(const CompileStep& step, const std::string& folder, const fs::path& mirror) {
  fs::path object = fs::path(step.object).replace_extension(".gcda");
  if (folder.empty()) return object;
  std::string name = outside_mirror(object, mirror);
  const std::string prefix = flag_value(step.compiler, {"-fprofile-prefix-path="});
  if (!prefix.empty()) {
    if (const auto shorter = moved(name, outside_mirror(prefix, mirror), "")) name = *shorter;
  }
  return fs::path(folder) / replaced(name, "/", "#");
}

std::optional<fs::path> find_profile(const CompileStep& step, const fs::path& mirror) {
  const std::string given = flag_value(step.compiler, {kUseFile, "-fprofile-instr-use=", "-fprofile-dir="});
  for (const fs::path& name :
       {fs::path(given), gcc_profile_name(step, given, mirror), fs::path(given) / "default.profdata"}) {
    // A profile that is checked in belongs to its revision. Any other is where the user's training left it.
    for (const fs::path& file :
         {fs::current_path() / name, fs::path(outside_mirror(fs::current_path() / name, mirror))}) {
      std::error_code too_long;
      if (fs::is_regular_file(file, too_long)) return file;
    }
  }
  return std::nullopt;
}

/// The preprocessor's output, with the user's paths in its line markers.
std::string with_users_line_markers(std::string_view text, const fs::path& mirror) {
  std::string result;
  for (const std::string& line : split(text, '\n'))
    result += (line.starts_with("# ") ? replaced(line, mirror.native(), "") : line) + '\n';
  return result;
}

/// The preprocessor has done what these ask for.
ToolWords without_forced_includes(ToolWords words) {
  for (auto word = words.begin(); word != words.end();) {
    const bool for_clang = *word == "-Xclang" && words.end() - word >= 4 && word[1].starts_with("-include");
    const bool has_value = (*word == "-include" || *word == "-x") && word + 1 != words.end();
    word = for_clang || has_value ? words.erase(word, word + (for_clang ? 4 : 2)) : word + 1;
  }
  return words;
}

}  // namespace

bool is_profile_flag(const std::string& word) {
  return starts_with_any(
      word, {"-fprofile-use", "-fprofile-instr-use", "-fprofile-dir=", "-fprofile-prefix-path="});
}

bool name_users_profile(CompileStep& step, const fs::path& mirror) {
  const auto uses = [](const std::string& word) {
    return starts_with_any(word, {"-fprofile-use", "-fprofile-instr-use", "-fbranch-probabilities"});
  };
  if (step.precompiles_header || step.assembles() || std::ranges::none_of(step.compiler, uses)) return false;
  const std::optional<fs::path> profile = find_profile(step, mirror);
  if (!profile) return false;
  std::erase_if(step.compiler,
                [](const std::string& word) { return is_profile_flag(word) && word != "-fprofile-use"; });
  step.compiler.push_back(std::string(kUseFile) + profile->native());
  return true;
}

int compile_guided(const CompileStep& step, const fs::path& mirror) {
  const fs::path profile = step.compiler.back().substr(kUseFile.size());
  ToolWords compiler = step.compiler;
  if (profile.extension() == ".gcda") {
    // GCC takes no file's name, and looks beside the object.
    compiler.back() = "-fprofile-use";
    write_file(fs::path(step.object).replace_extension(".gcda"), read_file(profile));
  } else {
    std::erase(compiler, "-fprofile-use");
  }

  const ScratchFolder scratch(step.object + ".guided");
  const std::string text = scratch.path() / (step.source.ends_with(".c") ? "unit.i" : "unit.ii");
  int status = run_in_foreground(compiler + step.dependency_flags + ToolWords{"-E", "-o", text, step.source});
  if (status == 0) {
    write_file(text, with_users_line_markers(read_file(text), mirror));
    status = run_in_foreground(without_forced_includes(compiler) + ToolWords{"-o", step.object, "-c", text});
  }
  if (profile.extension() == ".gcda") fs::remove(fs::path(step.object).replace_extension(".gcda"));

  // A new profile then compiles the object again.
  if (status == 0 && fs::exists(step.dependency_file)) {
    std::string rule = read_file(step.dependency_file);
    const std::string name =
        replaced(replaced(replaced(profile.native(), "$", "$$"), " ", "\\ "), "#", "\\#");
    write_file(step.dependency_file, rule.insert(rule.find(": ") + 2, name + ' '));
  }
  return status;
}

}  // namespace cppbench::project
