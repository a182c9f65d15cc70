#include "project/parameters.h"

#include <algorithm>
#include <set>

#include "project/paths.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::size_t kMostCombinations = 100'000;

/// Puts the values of one case in place of their {name}, and notes which it has used.
class Substitution {
 public:
  explicit Substitution(const ParameterCase& one)
      : values_(one.values), directory_(one.benchmark.directory) {}

  void apply(Invocation& invocation) {
    for (auto* words : invocation.word_lists()) {
      for (std::string& word : *words) word = in_text(word);
    }
    invocation.ready = in_text(invocation.ready);
    invocation.working_directory = in_path(invocation.working_directory);
    if (invocation.input_file) invocation.input_file = in_path(*invocation.input_file);
    for (fs::path& path : invocation.data) path = in_path(path);
  }

  bool has_used(const std::string& name) const { return used_.contains(name); }

 private:
  /// Other braces stay, as those of JSON or of a shell command must. A value is not searched again.
  std::string in_text(std::string_view text) {
    std::string result;
    while (!text.empty()) {
      const auto found = std::find_if(values_.begin(), values_.end(), [&](const auto& value) {
        return text.front() == '{' && text.substr(1).starts_with(value.first + '}');
      });
      if (found == values_.end()) {
        result += text.front();
        text.remove_prefix(1);
      } else {
        result += found->second;
        text.remove_prefix(found->first.size() + 2);
        used_.insert(found->first);
      }
    }
    return result;
  }

  /// Only the part below the benchmark's directory is searched, so that braces in that directory's own name
  /// stay. A result that is still relative starts at that directory.
  fs::path in_path(const fs::path& path) {
    if (!path.is_absolute()) return in_text(path.native());  // it starts with a target's file
    const std::string written = path.lexically_relative(directory_);
    const std::string replaced = in_text(written);
    if (replaced == written) return path;
    return replaced.starts_with("$<TARGET_FILE") ? fs::path(replaced) : tidy(directory_ / replaced);
  }

  const std::vector<std::pair<std::string, std::string>>& values_;
  const fs::path& directory_;
  std::set<std::string> used_;
};

std::size_t count_combinations(const Benchmark& benchmark) {
  std::size_t count = 1;
  std::set<std::string> names;
  for (const auto& [name, values] : benchmark.parameters) {
    if (!names.insert(name).second) fail("{} has two parameters named {}", benchmark.name, name);
    if (values.empty()) fail("the parameter {} of {} has no value", name, benchmark.name);
    std::set<std::string> seen;
    for (const std::string& value : values) {
      if (!seen.insert(value).second)
        fail("the parameter {} of {} has the value \"{}\" twice", name, benchmark.name, value);
    }
    count *= values.size();
    if (count > kMostCombinations) {
      fail("the parameters of {} make more than {} cases. Give them fewer values.", benchmark.name,
           format_count(kMostCombinations));
    }
  }
  return count;
}

}  // namespace

std::vector<ParameterCase> expand_parameters(const Benchmark& benchmark) {
  if (benchmark.parameters.empty()) return {};
  ParameterCase blank{.benchmark = benchmark};
  blank.benchmark.parameters.clear();
  std::vector<ParameterCase> cases(count_combinations(benchmark), blank);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    ParameterCase& one = cases[index];
    std::size_t stride = cases.size();  // how many cases in a row share the parameter's value
    for (const auto& [name, values] : benchmark.parameters) {
      stride /= values.size();
      const std::string& value = values[index / stride % values.size()];
      one.name += fmt::format("{}{}={}", one.values.empty() ? "" : ",", name, value);
      one.values.emplace_back(name, value);
    }
    Substitution substitution(one);
    substitution.apply(one.benchmark.invocation);
    for (const Parameter& parameter : benchmark.parameters) {
      if (substitution.has_used(parameter.name)) continue;
      fail(
          "the parameter {0} of {1} is used nowhere, so its cases would all be the same. Write {{{0}}} in "
          "the program's arguments, ENVIRONMENT, INPUT_FILE, SETUP, LOAD or LAUNCHER.",
          parameter.name, benchmark.name);
    }
  }
  return cases;
}

}  // namespace cppbench::project
