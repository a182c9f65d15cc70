#include "project/inherited_cache.h"

#include <algorithm>
#include <set>

#include "project/copy/private_place.h"
#include "project/paths.h"
#include "project/settings_table.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::string_view kPackageFolderHelp = "The directory containing a CMake configuration file";
constexpr std::string_view kCommandLineHelp = "No help, variable specified on the command line";

/// The prefixes of the variables that pkg_check_modules set.
std::vector<std::string> pkg_config_prefixes(const Cache& cache) {
  constexpr std::string_view kMark = "__pkg_config_checked_";
  std::vector<std::string> prefixes{"__pkg_config_"};
  for (const auto& [name, entry] : cache) {
    if (name.starts_with(kMark)) prefixes.push_back(name.substr(kMark.size()) + '_');
  }
  return prefixes;
}

/// Most internal entries are a project's notes to itself, such as "already generated", and would be false in
/// another tree. Findings about the system hold there too, and may have needed the environment of the time.
bool is_finding(const std::string& name, const CacheEntry& entry,
                const std::vector<std::string>& pkg_config) {
  if (name.ends_with("-ADVANCED") || name.ends_with("-STRINGS") || name.ends_with("-MODIFIED")) return false;
  return name == "CMAKE_EXECUTABLE_FORMAT" || name == "CMAKE_UNAME" || name == "_VCPKG_INSTALLED_DIR" ||
         starts_with_any(entry.help, {"Have include", "Have function", "Have symbol", "Have library"}) ||
         entry.help == "Test " + name || std::any_of(pkg_config.begin(), pkg_config.end(), [&](auto& prefix) {
           return name.starts_with(prefix);
         });
}

bool is_inherited_option(const std::string& name, const CacheEntry& entry) {
  static const std::set<std::string> ours_to_choose{
      "CMAKE_BUILD_TYPE",       "CMAKE_CONFIGURATION_TYPES",  "CMAKE_CROSS_CONFIGS",
      "CMAKE_DEFAULT_CONFIGS",  "CMAKE_DEFAULT_BUILD_TYPE",   "CMAKE_EXPORT_COMPILE_COMMANDS",
      "CMAKE_VERBOSE_MAKEFILE", "CMAKE_SUPPRESS_REGENERATION"};
  // Changing how many runs are wanted must not configure anything.
  if (is_setting_variable(name) || name == "CPPBENCH_HELPER") return false;
  return entry.type != "STATIC" && !ours_to_choose.contains(name) &&
         !entry.value.ends_with("/CMakeFiles/pkgRedirects");
}

/// Whether it lies under a prefix that the user gave for finding packages.
bool is_in_package_prefix(const fs::path& path, const Cache& cache) {
  for (const auto& [name, entry] : cache) {
    if (name != "CMAKE_PREFIX_PATH" && !name.ends_with("_ROOT")) continue;
    for (const std::string& prefix : split(entry.value, ';'))
      if (prefix.starts_with('/') && is_inside(path, prefix)) return true;
  }
  return false;
}

/// Package managers install into the user's build tree. What they left there is read, not written.
bool names_an_input(const std::string& name, const CacheEntry& entry, const Cache& cache) {
  // Any other such folder may be where the project generates its headers.
  const bool is_given_place =
      name.ends_with("_ROOT") ||
      (name.find("_INCLUDE_DIR") != std::string::npos &&
       (entry.help.starts_with(kCommandLineHelp) || is_in_package_prefix(entry.value, cache)));
  return starts_with_any(name, {"CMAKE_TOOLCHAIN_FILE", "CMAKE_PREFIX_PATH", "CMAKE_MODULE_PATH",
                                "CMAKE_FIND_ROOT", "CMAKE_SYSROOT", "CMAKE_PROJECT_", "VCPKG_", "_VCPKG_",
                                "Z_VCPKG_", "CONAN_", "CPM_SOURCE_CACHE", "FETCHCONTENT_SOURCE_DIR_"}) ||
         is_given_place || entry.value.find("/vcpkg_installed/") != std::string::npos ||
         entry.help.starts_with(kPackageFolderHelp) || entry.help == "Path to a file." ||
         entry.type == "INTERNAL" || (entry.type == "FILEPATH" && fs::exists(entry.value));
}

bool leads_into(const CacheEntry& entry, const fs::path& folder) {
  return std::ranges::any_of(split(entry.value, ';'), [&](const std::string& item) {
    return item.starts_with('/') && is_inside(item, folder);
  });
}

bool is_found_outside(const CacheEntry& entry, const UserTree& user) {
  return starts_with_any(entry.help, {"Path to a ", kPackageFolderHelp}) && entry.value.starts_with('/') &&
         !is_inside(real_path(entry.value), user.top);
}

/// Whether no commit can be what gave the entry its value.
bool is_no_default(const std::string& name, const CacheEntry& entry, const UserTree& user) {
  const bool is_tool =
      name.starts_with("CMAKE_") &&
      (entry.type == "FILEPATH" || name.ends_with("_COMPILER") || name.ends_with("_COMPILER_ARG1"));
  const bool is_installed_package =
      user.source != user.build && leads_into(entry, user.build) && names_an_input(name, entry, user.cache);
  // Searching again may need the environment of the user's configure, which only our module records.
  return is_tool || is_installed_package || entry.type == "INTERNAL" || entry.type == "UNINITIALIZED" ||
         entry.help.starts_with(kCommandLineHelp) || name == "CPM_SOURCE_CACHE" ||
         (name.starts_with("FETCHCONTENT_SOURCE_DIR_") && !entry.value.empty()) ||
         (!user.includes_module && is_found_outside(entry, user));
}

/// Conan writes one such file for each configuration that it installed.
bool has_debug_only_package(const Cache& cache) {
  for (const auto& [name, entry] : cache) {
    if (!entry.help.starts_with(kPackageFolderHelp)) continue;
    const fs::path stem = fs::path(entry.value) / (name.substr(0, name.rfind("_DIR")) + "-Target-");
    if (fs::exists(stem.string() + "debug.cmake") && !fs::exists(stem.string() + "release.cmake"))
      return true;
  }
  return false;
}

}  // namespace

Cache inheritable_cache(const UserTree& user) {
  const std::vector<std::string> pkg_config = pkg_config_prefixes(user.cache);
  Cache cache;
  for (const auto& [name, entry] : user.cache) {
    // A configure that could not finish may have drawn false conclusions.
    if (entry.type == "INTERNAL" ? user.is_current && is_finding(name, entry, pkg_config)
                                 : is_inherited_option(name, entry))
      cache[name] = entry;
  }
  return cache;
}

Cache options_known_as_chosen(const UserTree& user) {
  Cache options;
  for (auto& [name, entry] : inheritable_cache(user)) {
    const auto given = user.record.definitions.find(name);
    if (given == user.record.definitions.end() && !is_no_default(name, entry, user)) continue;
    // The project may have added to what the user gave. CMake itself makes a relative path absolute.
    if (given != user.record.definitions.end() && given->second && !entry.type.ends_with("PATH"))
      entry.value = *given->second;
    options[name] = std::move(entry);
  }
  return options;
}

void forget_own_checks(Cache& cache) {
  std::erase_if(cache, [](const auto& entry) { return entry.second.help == "Test " + entry.first; });
}

Cache relocated_cache(Cache cache, const UserTree& user, const Relocation& inputs) {
  for (auto& [name, entry] : cache) {
    if (entry.value.find('/') == std::string::npos) continue;
    std::vector<std::string> items = split(entry.value, ';');
    // Conan's dependency provider would install everything again.
    std::erase_if(items, [](const std::string& item) { return item.ends_with("/conan_provider.cmake"); });
    for (std::string& item : items) {
      const bool is_output = item.starts_with('/') && is_inside(item, user.build) &&
                             user.source != user.build && !names_an_input(name, entry, user.cache);
      item = is_output ? mirrored(inputs.mirror(), *moved(item, user.build, user.real_build)).string() +
                             (item.ends_with('/') ? "/" : "")
                       : inputs.everywhere(item);
    }
    entry.value = join(items, ";");
  }
  return cache;
}

Cache nested_tree_settings() {
  return {{"VCPKG_MANIFEST_INSTALL", {"BOOL", "OFF"}},
          // Or export(PACKAGE) would offer the variant to the user's other projects.
          {"CMAKE_EXPORT_NO_PACKAGE_REGISTRY", {"BOOL", "ON"}},
          {"CMAKE_EXPORT_PACKAGE_REGISTRY", {"BOOL", "OFF"}}};
}

VariantConfiguration variant_configuration(const UserTree& user) {
  if (!user.configuration.empty() && upper_case(user.configuration) != "DEBUG") return {user.configuration};
  if (has_debug_only_package(user.cache)) return {"Debug", true};
  return {"Release"};
}

void borrow_release_flags(Cache& cache, const Cache& users_cache) {
  for (const auto& [name, entry] : users_cache) {
    if (name.starts_with("CMAKE_") && name.ends_with("_FLAGS_RELEASE"))
      cache[name.substr(0, name.rfind("RELEASE")) + "DEBUG"] = entry;
  }
}

}  // namespace cppbench::project
