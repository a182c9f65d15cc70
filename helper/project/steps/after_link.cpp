#include "project/steps/after_link.h"

#include <algorithm>
#include <cstdio>
#include <span>

#include "project/confine/confinement.h"
#include "project/copy/private_place.h"
#include "project/paths.h"
#include "project/word_files.h"
#include "support/process.h"
#include "support/text.h"
#include "support/warnings/build.h"

namespace cppbench::project {
namespace {

/// CMake would hand an operator such as > to the shell that starts us, so it arrives behind this mark.
constexpr std::string_view kOperatorMark = "cppbench-operator:";

enum class LeftOutBecause : char { refused = 'r', strips = 's', follows_another = 'f', unconfined = 'u' };

/// It exists while the step is left out.
fs::path note_of_step(const fs::path& mirror, const std::string& name) {
  return notes_of(mirror) / "steps" / name;
}

int leave_out(const AfterLinkStep& step, LeftOutBecause reason,
              const std::vector<std::string>& refused = {}) {
  std::vector<std::string> note{std::string(1, static_cast<char>(reason)), shell_text(step)};
  note.insert(note.end(), refused.begin(), refused.end());
  write_words(note_of_step(step.mirror, step.name), note);
  return 0;
}

/// Where the kernel can refuse nothing, only CMake's own file commands run, on files of the variant.
bool is_harmless(const AfterLinkStep& step) {
  const std::vector<std::string>& words = step.words;
  return words.size() > 2 && fs::path(words[0]).filename() == "cmake" && words[1] == "-E" &&
         starts_with_any(words[2], {"copy", "make_directory", "create_symlink", "touch", "echo", "true"}) &&
         std::all_of(words.begin() + 3, words.end(), [&](const std::string& word) {
           return !word.starts_with(kOperatorMark) && word.find_first_of("$`;&|<>~") == std::string::npos &&
                  is_inside(real_path(word), step.mirror);
         });
}

/// Looks for the sections' names, which works for an archive too.
bool has_symbols(const fs::path& binary) {
  if (!fs::is_regular_file(binary)) return false;
  const MappedFile file(binary);
  return file.bytes().rfind(".symtab") != std::string_view::npos &&
         file.bytes().rfind(".debug_info") != std::string_view::npos;
}

std::vector<std::string> refused_to(pid_t session, std::span<const Refusal> refusals) {
  std::vector<std::string> paths;
  for (const Refusal& refusal : refusals) {
    if (refusal.step == session && std::ranges::find(paths, refusal.path) == paths.end())
      paths.push_back(refusal.path);
  }
  return paths;
}

}  // namespace

std::string shell_text(const AfterLinkStep& step) {
  std::vector<std::string> words;
  for (const std::string& word : step.words) {
    if (word.starts_with(kOperatorMark)) {
      words.push_back(word.substr(kOperatorMark.size()));
    } else if (step.verbatim || words.empty()) {
      // A command may begin by setting a variable, which quotes would undo.
      const std::size_t value = words.empty() && !word.starts_with('/') ? word.find('=') + 1 : 0;
      words.push_back(word.substr(0, value) + shell_quote(word.substr(value)));
    } else {
      // Without VERBATIM, CMake escapes only spaces, and the build tool turns $$ into $.
      words.push_back(replaced(replaced(word, " ", "\\ "), "$$", "$"));
    }
  }
  return join(words, " ");
}

int run_after_link(const AfterLinkStep& step) {
  const fs::path note = note_of_step(step.mirror, step.name);
  fs::remove(note);
  if (step.words.empty() || step.words.front().empty()) return 0;
  const std::string log = environment_variable(kRefusalLogVariable).value_or("");
  const bool sees_refusals = !log.empty();
  if (!sees_refusals && !environment_variable(kLandlockVariable) && !is_harmless(step))
    return leave_out(step, LeftOutBecause::unconfined);

  const ScratchFolder saved(note.native() + ".saved");
  if (has_symbols(step.binary)) fs::copy_file(step.binary, saved.path() / "binary");
  const std::size_t earlier_refusals = read_refusals(log).size();
  Process shell({.arguments = {"/bin/sh", "-c", shell_text(step)},
                 .environment = {std::string(kStepVariable) + "=1"},
                 .merge_errors = true,
                 .own_session = true});
  const int status = shell.wait();
  const bool has_stripped = fs::exists(saved.path() / "binary") && !has_symbols(step.binary);
  if (has_stripped) fs::rename(saved.path() / "binary", step.binary);

  const std::vector<Refusal> refusals = read_refusals(log);
  if (const auto refused = refused_to(shell.id(), std::span(refusals).subspan(earlier_refusals));
      !refused.empty())
    return leave_out(step, LeftOutBecause::refused, refused);
  if (status == 0) return has_stripped ? leave_out(step, LeftOutBecause::strips) : 0;
  // Landlock alone does not say that it refused something, so any failure may be one.
  if (!sees_refusals) return leave_out(step, LeftOutBecause::refused);
  for (const auto& other : fs::directory_iterator(note.parent_path())) {
    if (other.is_regular_file()) return leave_out(step, LeftOutBecause::follows_another);
  }
  std::fwrite(shell.output().data(), 1, shell.output().size(), stderr);
  return status;
}

std::optional<LeftOutStep> read_left_out_step(const fs::path& mirror, const std::string& name) {
  const fs::path note = note_of_step(mirror, name);
  const std::vector<std::string> words = read_words(note);
  if (words.size() < 2) return std::nullopt;
  const std::string target = note.parent_path().filename();
  const std::string& command = words[1];
  switch (static_cast<LeftOutBecause>(words[0].front())) {
    case LeftOutBecause::strips:
      return LeftOutStep{warnings::kStepStrips(target, command)};
    case LeftOutBecause::follows_another:
      return LeftOutStep{warnings::kStepFollowsAnother(target, command)};
    case LeftOutBecause::unconfined:
      return LeftOutStep{warnings::kStepUnconfined(target, command)};
    case LeftOutBecause::refused:
      break;
  }
  return LeftOutStep{warnings::kStepRefused(target, words.size() > 2 ? words[2] : "your files", command),
                     {words.begin() + 2, words.end()}};
}

}  // namespace cppbench::project
