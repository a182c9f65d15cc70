#include "project/steps/flag_filter.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "support/text.h"

namespace cppbench::project {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

/// What becomes of one argument of the linker itself. `previous` is the one before it.
std::optional<std::string> filtered_linker_argument(const std::string& word, std::string_view previous) {
  // Linkers take their long options with one dash or two.
  const std::string_view option = std::string_view(word).substr(word.starts_with("--") ? 1 : 0);
  if (is_one_of(option, {"-s", "-S", "-x", "-strip-all", "-strip-debug", "-discard-all"}))
    return std::nullopt;
  // Identical functions would share one address, and one of them would get the time and the calls of all.
  if (option.starts_with("-icf=")) return "--icf=none";
  return is_one_of(previous, {"--icf", "-icf"}) ? "none" : word;
}

}  // namespace

bool is_instrumentation_flag(const std::string& word) {
  if (starts_with_any(word, {"-fsanitize=cfi", "-fsanitize-cfi"}) ||
      is_one_of(word, {"-fsanitize=kcfi", "-fsanitize=safe-stack", "-fsanitize=shadow-call-stack"}))
    return false;
  return starts_with_any(word, {"-fsanitize", "-fcoverage-m", "-fprofile-generate",
                                "-fprofile-instr-generate", "-fcs-profile-generate"}) ||
         (starts_with_any(word, {"-static-lib", "-shared-lib"}) && word.ends_with("san")) ||
         is_one_of(word, {"-lasan", "-ltsan", "-llsan", "-lubsan", "-lhwasan", "--coverage", "-coverage",
                          "-fprofile-arcs", "-ftest-coverage", "-fcondition-coverage", "-pg"});
}

std::vector<std::string> filtered_flags(const std::vector<std::string>& words) {
  std::vector<std::string> kept;
  std::string previous;  // of the linker's arguments
  const auto for_linker = [&](const std::string& argument) {
    return filtered_linker_argument(argument, std::exchange(previous, argument));
  };
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "-Xlinker" && word + 1 != words.end()) {
      if (const auto argument = for_linker(*++word)) kept.insert(kept.end(), {"-Xlinker", *argument});
    } else if (word->starts_with("-Wl,")) {
      std::string list;
      for (const std::string& part : split(word->substr(4), ',')) {
        if (const auto argument = for_linker(part)) list += ',' + *argument;
      }
      if (!list.empty()) kept.push_back("-Wl" + list);
    } else if (word->starts_with("-ffile-prefix-map=")) {
      kept.push_back("-fmacro-prefix-map" + word->substr(word->find('=')));
    } else if (!is_instrumentation_flag(*word) &&
               !is_one_of(*word, {"-g0", "-s", "--strip-all", "--strip-debug"}) &&
               // Debug information has to name the user's sources, and to be in the binary.
               !starts_with_any(*word, {"-fdebug-prefix-map=", "-gsplit-dwarf"})) {
      kept.push_back(*word);
    }
  }
  return kept;
}

}  // namespace cppbench::project
