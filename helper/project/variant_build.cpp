#include "project/variant_build.h"

#include <algorithm>
#include <set>

#include "project/binary_facts.h"
#include "project/build_facts.h"
#include "project/paths.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/build.h"

namespace cppbench::project {
namespace {

/// Modules exist to be loaded, perhaps by a prebuilt framework. A shared library that nothing links can only
/// be wanted by a program that calls dlopen.
std::vector<std::string> possible_plugins(const VariantTree& tree, const CodeModel& model,
                                          const std::vector<const Target*>& built) {
  std::vector<std::string> plugins = tree.manifest().all("plugin");
  std::erase_if(plugins, [&](const std::string& name) {
    return std::find(built.begin(), built.end(), &model.targets.at(name)) != built.end();
  });
  const bool loads = !plugins.empty() && std::any_of(built.begin(), built.end(), [&](const Target* target) {
    return (target == built.front() || target->is_loadable()) &&
           read_binary_facts(target->artifact).calls_dlopen;
  });
  if (!loads)
    std::erase_if(plugins, [&](auto& name) { return model.targets.at(name).type != "MODULE_LIBRARY"; });
  return plugins;
}

/// Returns those that build. The program may not need the others, so they only get a warning.
std::vector<std::string> build_plugins(const VariantTree& tree, const CodeModel& model,
                                       std::vector<std::string> plugins, Warnings& warnings) {
  const auto fails = [&](const std::vector<std::string>& names) {
    try {
      tree.build(model, names);
      return false;
    } catch (const Error&) {
      return true;
    }
  };
  if (plugins.empty() || !fails(plugins)) return plugins;
  std::erase_if(plugins, [&](const std::string& name) {
    if (plugins.size() > 1 && !fails({name})) return false;
    fs::remove(model.targets.at(name).artifact);  // an earlier build of it must not be measured
    warnings.push_back(
        warnings::kPluginDoesNotBuild(name, (tree.build_folder() / "cppbench/build.log").string()));
    return true;
  });
  return plugins;
}

/// The file itself, where the target's name is a link to a versioned one.
fs::path real_file(fs::path artifact) {
  while (fs::is_symlink(artifact)) artifact = tidy(artifact.parent_path() / fs::read_symlink(artifact));
  return artifact;
}

std::vector<fs::path> prebuilt_libraries(const std::vector<const Target*>& targets, const VariantTree& tree,
                                         const Toolchain& toolchain) {
  std::set<fs::path> libraries;
  for (const Target* target : targets) {
    for (const std::string& word : target->link_words) {
      if (!word.starts_with('/') || !(word.ends_with(".so") || word.find(".so.") != std::string::npos))
        continue;
      const bool of_toolchain =
          (toolchain.sysroot && is_inside(word, *toolchain.sysroot)) ||
          (toolchain.android && !toolchain.android->ndk.empty() && is_inside(word, toolchain.android->ndk));
      if (!of_toolchain && !is_inside(word, tree.root())) libraries.insert(word);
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

BuiltVariant build_variant(const VariantTree& tree, const std::string& executable,
                           const std::vector<std::string>& used_targets, const Toolchain& toolchain) {
  tree.regenerate();
  BuiltVariant built{.model = tree.code_model()};
  const CodeModel& model = built.model;
  if (!model.targets.contains(executable) || model.targets.at(executable).type != "EXECUTABLE") {
    fail("{} is no executable in the configuration {}, which is the one that CppBench builds", executable,
         tree.configuration().name);
  }

  std::vector<std::string> names{executable};
  std::copy_if(used_targets.begin(), used_targets.end(), std::back_inserter(names),
               [&](const std::string& name) { return model.targets.contains(name); });
  tree.build(model, names);
  Warnings warnings;
  const auto plugins =
      build_plugins(tree, model, possible_plugins(tree, model, model.closure(names)), warnings);
  names.insert(names.end(), plugins.begin(), plugins.end());
  const std::vector<const Target*> targets = model.closure(names);

  Variant& variant = built.variant;
  variant.executable = real_file(targets.front()->artifact);
  for (const Target* target : targets) {
    if (target->is_loadable()) variant.libraries.push_back(real_file(target->artifact));
  }
  variant.prebuilt_libraries = prebuilt_libraries(targets, tree, toolchain);
  variant.has_run_path = has_run_path(targets);
  variant.source_root = tree.sources().directory;
  variant.build_root = tree.build_folder();
  variant.facts = describe_build(tree, model, targets);
  variant.facts.warnings.insert(variant.facts.warnings.end(), warnings.begin(), warnings.end());
  tree.link_neighbours_of(variant.executable, model);
  return built;
}

}  // namespace cppbench::project
