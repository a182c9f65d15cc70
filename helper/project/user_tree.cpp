#include "project/user_tree.h"

#include <algorithm>

#include "project/build_tool.h"
#include "project/manifest.h"
#include "project/paths.h"
#include "support/console.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

Cache read_user_cache(const fs::path& build) {
  const fs::path file = build / "CMakeCache.txt";
  return fs::exists(file) ? parse_cache(read_file(file)) : Cache{};
}

/// A configure that failed leaves a cache but no build files.
bool is_generated(const fs::path& build) {
  return fs::exists(build / "CMakeCache.txt") && fs::exists(build / "cmake_install.cmake");
}

bool same_folder(const fs::path& first, const fs::path& second) {
  std::error_code missing;
  return fs::equivalent(first, second, missing);
}

bool changes_cache(const std::string& definition, const Cache& cache) {
  const auto entry = cache.find(definition.substr(0, definition.find_first_of(":=")));
  return entry == cache.end() || entry->second.value != definition.substr(definition.find('=') + 1);
}

/// The build tool notices this before it runs our targets, but ctest and the command line come here directly.
bool manifest_is_stale(const fs::path& build) {
  if (!fs::exists(Manifest::project_file(build))) return false;
  const auto written = fs::last_write_time(Manifest::project_file(build));
  const std::vector<std::string> inputs = Manifest::of_project(build).all("input");
  return std::any_of(inputs.begin(), inputs.end(), [&](const std::string& input) {
    return !fs::exists(input) || fs::last_write_time(input) > written;
  });
}

bool needs_configure(const ProjectRequest& request, const Cache& cache) {
  return !is_generated(request.build) || manifest_is_stale(request.build) ||
         std::any_of(request.definitions.begin(), request.definitions.end(),
                     [&](const std::string& definition) { return changes_cache(definition, cache); });
}

void check_request(const ProjectRequest& request, const Cache& cache) {
  for (const std::string& definition : request.definitions) {
    if (definition.find('=') == std::string::npos) fail("-D takes NAME=value, not \"{}\"", definition);
  }
  const std::string source = cache_value(cache, "CMAKE_HOME_DIRECTORY");
  if (source.empty()) {
    if (fs::exists(request.source.value_or(".") / "CMakeLists.txt")) return;
    if (request.source) fail("{} has no CMakeLists.txt", request.source->string());
    fail("{} is not a CMake build tree. Name the project's source with -S to configure it.",
         request.build.string());
  }
  if (request.source && !same_folder(*request.source, source)) {
    fail("{} is the build tree of {}, not of {}. Choose another folder with -B.", request.build.string(),
         source, request.source->string());
  }
  if (const std::string home = cache_value(cache, "CMAKE_CACHEFILE_DIR"); !same_folder(home, request.build))
    fail("the build tree {} was moved from {}. Configure a fresh one.", request.build.string(), home);
}

void configure_user_tree(const ProjectRequest& request, const Cache& cache) {
  const fs::path manifest = Manifest::project_file(request.build);
  std::error_code missing;
  const auto written_before = fs::last_write_time(manifest, missing);

  const std::string cmake = cache_value(cache, "CMAKE_COMMAND");
  const std::string source = cache_value(cache, "CMAKE_HOME_DIRECTORY");
  std::vector<std::string> command{cmake.empty() ? "cmake" : cmake, "-S",
                                   source.empty() ? request.source.value_or(".").string() : source, "-B",
                                   request.build};
  if (!request.generator.empty()) command.insert(command.end(), {"-G", request.generator});
  for (const std::string& definition : request.definitions) command.push_back("-D" + definition);
  console::status("Configuring " + request.build.string());
  run_build_tool(command, "configure", request.build, request.build / "cppbench/configure.log");

  const bool lines_were_removed = fs::last_write_time(manifest, missing) == written_before;
  if (lines_were_removed) fs::remove(manifest);
}

std::string chosen_configuration(const UserTree& tree, const std::string& requested) {
  if (!tree.multi_config()) return tree.value("CMAKE_BUILD_TYPE");
  // A project may set its configurations outside the cache; their build files tell.
  const auto exists = [&](const std::string& name) {
    return fs::exists(tree.build / ("build-" + name + ".ninja"));
  };
  const std::string asked =
      requested.empty() ? environment_variable("CMAKE_CONFIG_TYPE").value_or("") : requested;
  if (exists(asked)) return asked;
  const std::vector<std::string> offered = split(tree.value("CMAKE_CONFIGURATION_TYPES"), ';');
  if (asked.empty() && exists("Release")) return "Release";
  for (const std::string& name : offered) {
    if (exists(name) && (asked.empty() || upper_case(name) == upper_case(asked))) return name;
  }
  fail("{} has no configuration \"{}\". It has {}.", tree.build.string(), asked, join(offered, ", "));
}

}  // namespace

UserTree open_user_tree(const ProjectRequest& request) {
  UserTree tree{.cache = read_user_cache(request.build)};
  check_request(request, tree.cache);
  if (needs_configure(request, tree.cache)) {
    const FileLock lock = lock_build_tree(request.build);
    tree.cache = read_user_cache(request.build);
    if (needs_configure(request, tree.cache)) configure_user_tree(request, tree.cache);
    tree.cache = read_user_cache(request.build);
  }
  tree.source = tidy(tree.value("CMAKE_HOME_DIRECTORY"));
  tree.build = tidy(tree.value("CMAKE_CACHEFILE_DIR"));
  tree.configuration = chosen_configuration(tree, request.configuration);
  return tree;
}

FileLock lock_build_tree(const fs::path& build) {
  return FileLock(build / "cppbench/lock",
                  [] { console::status("Waiting for another benchmark in this build tree"); });
}

}  // namespace cppbench::project
