#include "project/invocation.h"

#include <algorithm>
#include <climits>

#include "project/own_files.h"
#include "project/paths.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/build.h"

namespace cppbench::project {
namespace {

/// A path may be the whole word, or follow an "=" as in an option or an environment variable.
std::size_t start_of_path(const std::string& word) { return word.starts_with('/') ? 0 : word.find('=') + 1; }

class InvocationResolver {
 public:
  InvocationResolver(const Benchmark& benchmark, const std::string& own_target, const OwnFiles& side,
                     const OwnFiles* candidate, Warnings& warnings)
      : benchmark_(benchmark),
        own_target_(own_target),
        side_(side),
        candidate_(candidate),
        warnings_(warnings) {}

  Invocation resolve() {
    Invocation invocation = benchmark_.invocation;
    const std::optional<fs::path> own_folder = own_working_directory();
    for (auto* words : invocation.word_lists()) {
      for (std::string& word : *words) word = resolved(word, own_folder.has_value());
    }
    for (fs::path& path : invocation.data) path = resolved(path, true);
    if (invocation.input_file) invocation.input_file = resolved(*invocation.input_file, true);
    invocation.working_directory = own_folder.value_or(with_target_files(invocation.working_directory));
    return invocation;
  }

 private:
  static const Target* target_with_file(const OwnFiles& files, const std::string& name) {
    const auto& targets = files.tree().model().targets;
    const auto target = targets.find(name);
    return target == targets.end() || target->second.artifact.empty() ? nullptr : &target->second;
  }

  /// A tool that only prepares a run may be younger than the baseline. Nothing that is measured may be.
  fs::path file_of_target(const std::string& name) {
    if (const Target* own = target_with_file(side_, name == benchmark_.target ? own_target_ : name))
      return own->artifact;
    const Target* stand_in = candidate_ != nullptr ? target_with_file(*candidate_, name) : nullptr;
    const auto names_it = [&](const std::string& word) {
      return word.find(':' + name + '>') != std::string::npos;
    };
    const Invocation& invocation = benchmark_.invocation;
    if (stand_in == nullptr || std::ranges::any_of(invocation.arguments, names_it) ||
        std::ranges::any_of(invocation.environment, names_it)) {
      fail("the benchmark {} names the file of {}, which {} does not make", benchmark_.name, name,
           candidate_ != nullptr ? "the baseline's revision" : "this build");
    }
    add_warnings(warnings_, {warnings::kCandidateStandsIn(name)});
    return stand_in->artifact;
  }

  std::string with_target_files(std::string text) {
    for (const std::string& name : benchmark_.used_targets) {
      const fs::path file = file_of_target(name);
      text = replaced(text, fmt::format("$<TARGET_FILE:{}>", name), file.native());
      text = replaced(text, fmt::format("$<TARGET_FILE_DIR:{}>", name), file.parent_path().native());
    }
    return text;
  }

  std::optional<fs::path> own_version(const fs::path& path) {
    std::optional<fs::path> own = side_.own_version(path);
    if (own && side_.is_revised(path)) add_warnings(warnings_, {warnings::kInputDiffers(path.string())});
    if (own || candidate_ == nullptr || fs::is_directory(path, no_path_) || side_.folder_for(path))
      return own;
    // The user's copy of a generated input may be stale or missing.
    own = candidate_->own_version(path);
    if (own) add_warnings(warnings_, {warnings::kCandidateStandsIn(path.string())});
    return own;
  }

  /// A relative word may be no path at all, so it is left as it is, and the folder that it starts at moves.
  std::optional<fs::path> own_working_directory() {
    const fs::path& folder = benchmark_.invocation.working_directory;
    if (!folder.is_absolute()) return std::nullopt;  // it starts with a target's file
    const auto is_own_and_relative = [&](const std::string& word) {
      const fs::path path = word.substr(start_of_path(word));
      return !path.empty() && path.is_relative() && side_.own_version(folder / path) &&
             own_version(folder / path);
    };
    bool moves = side_.own_version(folder) || side_.has_other_data_than_user();
    const Invocation& invocation = benchmark_.invocation;
    for (const auto* words : invocation.word_lists())
      moves = std::ranges::count_if(*words, is_own_and_relative) > 0 || moves;
    return moves ? side_.folder_for(folder) : std::nullopt;
  }

  std::string resolved(const std::string& word, bool starts_in_mirror) {
    const std::size_t start = start_of_path(word);
    const fs::path path = word.substr(start);
    const fs::path& folder = benchmark_.invocation.working_directory;
    if (path.is_absolute() || (!starts_in_mirror && path.has_parent_path() && folder.is_absolute())) {
      if (const auto own = own_version(folder / path))
        return word.substr(0, start) + own->native() + (word.ends_with('/') ? "/" : "");
    }
    // A list of folders, or a shell command, holds several.
    const auto is_own = [&](const fs::path& part) { return side_.own_version(part).has_value(); };
    return with_target_files(side_.tree().mirror().relocation().where(word, is_own));
  }

  const Benchmark& benchmark_;
  const std::string& own_target_;
  const OwnFiles& side_;
  const OwnFiles* candidate_;
  Warnings& warnings_;
  std::error_code no_path_;
};

void require_input(const Benchmark& benchmark, const char* keyword, const fs::path& path) {
  if (!fs::exists(path)) fail("the {} of {}, {}, does not exist", keyword, benchmark.name, path.string());
}

}  // namespace

std::vector<fs::path> named_paths(const Invocation& invocation) {
  std::vector<fs::path> paths = invocation.data;
  paths.push_back(invocation.working_directory);
  if (invocation.input_file) paths.push_back(*invocation.input_file);
  for (const auto* words : invocation.word_lists()) {
    for (const std::string& word : *words)
      paths.push_back(invocation.working_directory / word.substr(start_of_path(word)));
  }
  std::erase_if(paths,
                [](const fs::path& path) { return path.is_relative() || path.native().size() >= PATH_MAX; });
  return paths;
}

Invocation resolve_invocation(const Benchmark& benchmark, const std::string& own_target, const OwnFiles& side,
                              const OwnFiles* candidate, Warnings& warnings) {
  Invocation invocation = InvocationResolver(benchmark, own_target, side, candidate, warnings).resolve();
  require_input(benchmark, "WORKING_DIRECTORY", invocation.working_directory);
  if (invocation.setup.empty()) {  // otherwise it may be what makes them
    for (const fs::path& path : invocation.data) require_input(benchmark, "DATA", path);
    if (invocation.input_file) require_input(benchmark, "INPUT_FILE", *invocation.input_file);
  }
  return invocation;
}

}  // namespace cppbench::project
