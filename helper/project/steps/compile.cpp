#include "project/steps/compile.h"

#include <algorithm>
#include <chrono>

#include "project/confine/confinement.h"
#include "project/copy/relocation.h"
#include "project/instrument/excluded_paths.h"
#include "project/paths.h"
#include "project/steps/compile_inputs.h"
#include "project/steps/flag_filter.h"
#include "project/steps/guided_compile.h"
#include "project/steps/link_record.h"
#include "project/steps/object_store.h"
#include "project/steps/remarks.h"
#include "support/error.h"
#include "support/process.h"

namespace cppbench::project {
namespace {

/// Paths to the user's files can still reach a command from outside the project, as from a toolchain file.
ToolWords variant_command(const fs::path& mirror, const ToolWords& command) {
  const Relocation relocation = Relocation::load(mirror);
  ToolWords words = filtered_flags(command);
  for (std::string& word : words) {
    if (!word.starts_with(ExcludedPaths::kOption)) word = relocation.where_copied(word);
  }
  // Hooks change the code, so that no profile fits it any more.
  if (std::ranges::find(words, "-finstrument-functions") != words.end())
    std::erase_if(words, is_profile_flag);
  return words;
}

/// Debug information then names the user's own files, and is the same on both sides.
std::string debug_path_flag(const fs::path& mirror) {
  return "-fdebug-prefix-map=" + mirror.native() + "/=/";
}

/// A script may ignore that it could not write a file. The compiler has then read the user's version of it.
void reject_refused_inputs(const CompileStep& step) {
  const std::optional<std::string> log = environment_variable(kRefusalLogVariable);
  const std::vector<Refusal> refusals = log ? read_refusals(*log) : std::vector<Refusal>{};
  if (refusals.empty() || !fs::exists(step.dependency_file)) return;
  for (const std::string& file : parse_dependencies(read_file(step.dependency_file))) {
    const std::string real = real_path(file);
    if (std::ranges::none_of(refusals, [&](const Refusal& refusal) { return refusal.path == real; }))
      continue;
    fs::remove(step.object);
    fail(
        "{} needs {}, which a variant may not write. Let the project make it below its source or build "
        "folder.",
        step.source, real);
  }
}

}  // namespace

int compile_for_variant(const fs::path& mirror, ToolWords command) {
  const RemarkRequest remarks(mirror, command);
  const ToolWords words = variant_command(mirror, command);
  std::optional<CompileStep> step = parse_compile_step(words);
  if (!step) replace_process(words + ToolWords{debug_path_flag(mirror)});
  if (is_inside(fs::current_path(), mirror)) step->compiler.push_back(debug_path_flag(mirror));
  const bool is_guided = name_users_profile(*step, mirror);

  std::optional<ObjectStore> store;
  if (!step->precompiles_header && !step->dependency_file.empty())
    store.emplace(*step, mirror, remarks.file_for(step->object));
  fs::remove(step->object);  // the store has a link to it
  if (!store || !store->reuse()) {
    const int status = is_guided ? compile_guided(*step, mirror)
                                 : remarks.run(step->compiler + step->dependency_flags +
                                                   ToolWords{"-o", step->object, "-c", step->source},
                                               step->object);
    if (status != 0) return status;
    if (store) store->keep();
  }
  if (step->precompiles_header && fs::exists(step->dependency_file))
    write_file(inputs_of_precompiled(step->object), read_file(step->dependency_file));
  reject_refused_inputs(*step);
  return 0;
}

int link_for_variant(const fs::path& mirror, ToolWords command) {
  const RemarkRequest remarks(mirror, command);
  ToolWords words = variant_command(mirror, command);
  const bool compiles =
      std::ranges::any_of(words, [](const std::string& word) { return word.starts_with("-flto"); });
  if (compiles) words.push_back(debug_path_flag(mirror));
  const auto start = std::chrono::steady_clock::now();
  const int status = compiles ? remarks.run(words, "link") : run_in_foreground(words);
  if (status == 0)
    record_link(mirror, words,
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return status;
}

}  // namespace cppbench::project
