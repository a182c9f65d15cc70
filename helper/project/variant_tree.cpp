#include "project/variant_tree.h"

#include "project/downloads.h"
#include "project/neighbours.h"
#include "project/paths.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

std::string kind_name(VariantKind kind) { return kind == VariantKind::timed ? "timed" : "instrumented"; }

/// Benchmarks that leave out different code cannot share objects.
std::string variant_folder_name(const Wiring& wiring) {
  if (wiring.uncounted == Exclusions{}) return kind_name(wiring.kind);
  const std::string excluded = join(wiring.uncounted.targets, ";") + join(wiring.uncounted.paths, ";");
  return kind_name(wiring.kind) + '-' + fingerprint(excluded).substr(0, 8);
}

}  // namespace

VariantTree::VariantTree(const UserTree& user, Sources sources, Wiring wiring)
    : user_(user),
      sources_(std::move(sources)),
      wiring_(std::move(wiring)),
      configuration_(variant_configuration(user)),
      anchor_(common_ancestor(user.source, user.build)),
      root_(sources_.variants / variant_folder_name(wiring_)),
      build_(mirrored(user.build)) {}

fs::path VariantTree::mirrored(const fs::path& users_folder) const {
  return *moved(users_folder, anchor_, root_);
}

Cache VariantTree::wiring_variables() const {
  std::vector<std::string> excluded_paths;
  for (const std::string& path : wiring_.uncounted.paths) {
    // Generated sources are in the variant's tree, and fetched ones stay in the user's.
    const auto generated = moved(path, user_.build, build_);
    if (generated) excluded_paths.push_back(*generated);
    excluded_paths.push_back(generated && user_.build != user_.source ? fs::path(path)
                                                                      : sources_.counterpart(path, user_));
  }
  const std::map<std::string, std::string> values{
      {"CMAKE_PROJECT_INCLUDE", installation::resource("cmake/modules/Variant.cmake")},
      {"CPPBENCH_HELPER", installation::helper()},
      {"_CPPBENCH_VARIANT", kind_name(wiring_.kind)},
      {"_CPPBENCH_CONFIGURATION", configuration_.name},
      {"_CPPBENCH_EXECUTABLES", join(wiring_.executables, ";")},
      {"_CPPBENCH_EXCLUDE_TARGETS", join(wiring_.uncounted.targets, ";")},
      {"_CPPBENCH_EXCLUDE_PATHS", join(excluded_paths, ";")},
      {"_CPPBENCH_ROOT", root_},
      {"_CPPBENCH_ANCHOR", anchor_},
      {"_CPPBENCH_SOURCE_MIRROR", mirrored(user_.source)},
      {"_CPPBENCH_USER_SOURCE", user_.source},
      {"_CPPBENCH_USER_INCLUDE", user_.value("CMAKE_PROJECT_INCLUDE")}};
  Cache variables;
  for (const auto& [name, value] : values) variables[name] = {"INTERNAL", value};
  return variables;
}

NestedTree VariantTree::nested(const Cache& shared_downloads) const {
  Cache cache = wiring_variables();
  cache.insert(shared_downloads.begin(), shared_downloads.end());
  cache.merge(inherit_cache(user_, sources_.directory, build_));
  if (configuration_.borrows_release_flags) borrow_release_flags(cache);
  const std::string subject =
      fmt::format("the {}{} variant", sources_.revision ? "baseline's " : "", kind_name(wiring_.kind));
  return {user_, {subject, sources_.directory, build_, configuration_.name, std::move(cache), true}};
}

void VariantTree::configure(const Manifest* candidate) const {
  const Cache downloads = fetched_sources(user_);
  if (candidate != nullptr && !downloads.empty()) return configure_baseline(downloads, *candidate);
  const NestedTree tree = nested(downloads);
  if (tree.is_configured()) return;
  unlink_neighbours(root_);
  tree.configure();
}

// Only a configure tells what the baseline declares, so the first one shares every download on trial.
void VariantTree::configure_baseline(const Cache& downloads, const Manifest& candidate) const {
  const auto fitting = [&] { return nested(sources_declared_alike(downloads, candidate, manifest())); };
  if (fs::exists(Manifest::project_file(build_)) && fitting().is_configured()) return;
  unlink_neighbours(root_);
  try {
    nested(downloads).configure();
  } catch (const Error&) {
    nested({}).configure();
  }
  if (const NestedTree tree = fitting(); !tree.is_configured()) tree.configure();
}

std::vector<std::string> VariantTree::wired_executables() const {
  return split(cache_value(read_cache(build_), "_CPPBENCH_EXECUTABLES"), ';');
}

void VariantTree::regenerate() const {
  unlink_neighbours(root_);
  nested({}).regenerate();
}

void VariantTree::build(const CodeModel& model, const std::vector<std::string>& targets) const {
  for (const Target* target : model.closure(targets)) {
    if (target->artifact.empty() || is_inside(target->artifact, root_)) continue;
    fail(
        "the variant of {} would overwrite {}. Give the target an output directory that CMake can know while "
        "configuring, and an output name without a path.",
        target->name, target->artifact.string());
  }
  nested({}).build(targets);
}

void VariantTree::link_neighbours_of(const fs::path& executable, const CodeModel& model) const {
  Neighbourhood neighbourhood{.root = root_, .workspace = user_.workspace()};
  neighbourhood.mirrors.push_back({user_.build, build_});
  if (sources_.revision) neighbourhood.mirrors.push_back({sources_.directory, mirrored(user_.source)});
  neighbourhood.mirrors.push_back({user_.source, mirrored(user_.source)});
  const fs::path folder = executable.parent_path();
  neighbourhood.mirrors.push_back(
      {moved(folder, root_ / ".outside", "/").value_or(*moved(folder, root_, anchor_)), folder});

  for (const auto& [name, target] : model.targets) {
    const std::string file = target.artifact.filename();
    if (!file.empty()) neighbourhood.binary_stems.insert(file.substr(0, file.find('.', 1)));
  }
  if (user_.multi_config()) {
    neighbourhood.user_configuration = user_.configuration;
    neighbourhood.variant_configuration = configuration_.name;
  }
  link_neighbours(neighbourhood);
}

}  // namespace cppbench::project
