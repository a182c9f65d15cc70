#include "project/variant_build.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "project/build_facts.h"
#include "project/companions.h"
#include "project/paths.h"
#include "project/steps/after_link.h"
#include "project/steps/remarks.h"
#include "support/error.h"
#include "support/text.h"
#include "support/user_paths.h"
#include "support/warnings/build.h"

namespace cppbench::project {
namespace {

/// Returns those that build. The program may not need the others, so they only get a warning.
std::vector<std::string> build_what_builds(VariantTree& tree, std::vector<std::string> names,
                                           Warnings& warnings) {
  if (tree.try_to_build(names)) return names;
  const bool is_alone = names.size() == 1;
  std::erase_if(names, [&](const std::string& name) {
    if (!is_alone && tree.try_to_build({name})) return false;
    // An earlier build of it must not be measured.
    for (const auto& [path, product] : tree.products()) {
      if (product.target == name && is_inside(product.file, tree.mirror().root()))
        fs::remove_all(product.file);
    }
    warnings.push_back(warnings::kExtraDoesNotBuild(name, tree.user().log("build").string()));
    return true;
  });
  return names;
}

/// Adds the companions of the named targets, and theirs in turn.
void build_companions(VariantTree& tree, const Invocation& invocation, std::vector<std::string>& names,
                      Warnings& warnings) {
  std::set<std::string> tried;
  while (true) {
    std::vector<std::string> wanted = find_companions(tree, names, invocation);
    std::erase_if(wanted, [&](const std::string& name) { return !tried.insert(name).second; });
    if (wanted.empty()) return;
    for (std::string& name : build_what_builds(tree, std::move(wanted), warnings))
      names.push_back(std::move(name));
  }
}

/// Warns of the steps that were left out, and returns the user's paths at which a program would find what
/// those steps have put there in the user's own build.
std::vector<std::string> account_for_steps(const VariantTree& tree, const std::vector<const Target*>& targets,
                                           Warnings& warnings) {
  std::vector<std::string> paths;
  for (const std::string& name : tree.manifest().all("step")) {
    const auto target = std::ranges::find(targets, name.substr(0, name.find('/')), &Target::name);
    const auto step = target == targets.end() ? std::nullopt : read_left_out_step(tree.mirror().root(), name);
    if (!step) continue;
    add_warnings(warnings, {step->warning});
    for (const fs::path path : step->refused) {
      if (path.is_absolute()) paths.push_back(path);
      if (path.is_absolute() && (*target)->type == "MODULE_LIBRARY") paths.push_back(path.parent_path());
    }
  }
  return paths;
}

void account_for_refusals(const VariantTree& tree, Warnings& warnings) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> refused = refused_writes(tree.mirror().refusal_log());
  if (refused.size() > kMostNamed) refused.resize(kMostNamed);
  if (!refused.empty()) warnings.push_back(warnings::kWritesRefused(join(refused, ", ")));
}

/// The file itself, where the target's name is a link to a versioned one.
fs::path real_file(fs::path artifact) {
  while (fs::is_symlink(artifact)) artifact = tidy(artifact.parent_path() / fs::read_symlink(artifact));
  return artifact;
}

std::vector<fs::path> prebuilt_libraries(const std::vector<const Target*>& targets,
                                         const Toolchain& toolchain) {
  std::vector<fs::path> own;
  for (const Target* target : targets) {
    if (target->is_loadable()) own.push_back(real_path(target->artifact));
  }
  std::set<fs::path> libraries;
  for (const Target* target : targets) {
    for (const std::string& word : target->link_words) {
      if (!word.starts_with('/') || !(word.ends_with(".so") || word.find(".so.") != std::string::npos))
        continue;
      const bool of_toolchain =
          (toolchain.sysroot && is_inside(word, *toolchain.sysroot)) ||
          (toolchain.android && !toolchain.android->ndk.empty() && is_inside(word, toolchain.android->ndk));
      if (!of_toolchain && std::ranges::find(own, real_path(word)) == own.end()) libraries.insert(word);
    }
  }
  return {libraries.begin(), libraries.end()};
}

/// CMAKE_SKIP_RPATH and CMAKE_BUILD_WITH_INSTALL_RPATH leave the folders of the build tree out.
bool has_run_path(const std::vector<const Target*>& targets) {
  std::set<fs::path> folders;
  for (const Target* target : targets) {
    for (const std::string& word : target->link_words) {
      constexpr std::string_view kOption = "-Wl,-rpath,";
      if (!word.starts_with(kOption)) continue;
      for (const std::string& folder : split(word.substr(kOption.size()), ':')) folders.insert(tidy(folder));
    }
  }
  return std::all_of(targets.begin(), targets.end(), [&](const Target* target) {
    return target->type != "SHARED_LIBRARY" || folders.contains(target->artifact.parent_path());
  });
}

}  // namespace

BuiltVariant build_variant(VariantTree& tree, const std::string& executable, const Benchmark& benchmark,
                           const Toolchain& toolchain) {
  const CodeModel& model = tree.model();
  if (!model.targets.contains(executable) || model.targets.at(executable).type != "EXECUTABLE") {
    fail("{} is no executable in the configuration {}, which is the one that CppBench builds", executable,
         tree.configuration().name);
  }
  std::vector<std::string> names{executable};
  std::ranges::copy_if(benchmark.used_targets, std::back_inserter(names), [&](const std::string& name) {
    return name != executable && model.targets.contains(name);
  });
  tree.build(names);
  Warnings warnings;
  build_companions(tree, benchmark.invocation, names, warnings);

  BuiltVariant built;
  Variant& variant = built.variant;
  const std::vector<const Target*> running = running_binaries(model, names);
  for (const Target* target : running) {
    if (target->is_loadable()) variant.libraries.push_back(real_file(target->artifact));
    if (target != running.front() && std::ranges::find(names, target->name) != names.end())
      built.companions.push_back(target);
  }
  const std::vector<const Target*> targets = model.closure(names);
  std::vector<std::string> users_files = account_for_steps(tree, targets, warnings);
  for (const Target* target : built.companions)
    users_files.push_back(with_users_paths(target->artifact.native()));
  reject_fixed_paths(running, users_files);
  account_for_refusals(tree, warnings);

  variant.executable = real_file(running.front()->artifact);
  variant.prebuilt_libraries = prebuilt_libraries(targets, toolchain);
  variant.has_run_path = has_run_path(targets);
  variant.source_root = tree.user().real_source;
  variant.mirror = tree.mirror().root();
  variant.build_root = tree.build_folder();
  for (const Target* target : targets)
    variant.remark_folders.push_back(remark_folder(variant.mirror, target->name));
  variant.facts = describe_build(tree, running);
  add_warnings(variant.facts.warnings, warnings);
  return built;
}

}  // namespace cppbench::project
