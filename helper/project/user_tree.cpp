#include "project/user_tree.h"

#include <algorithm>

#include "project/build_tool.h"
#include "project/paths.h"
#include "support/console.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

/// A configure that failed leaves a cache but no build files.
bool is_generated(const fs::path& build) {
  return fs::exists(build / "CMakeCache.txt") && fs::exists(build / "CMakeFiles/TargetDirectories.txt");
}

bool same_folder(const fs::path& first, const fs::path& second) {
  std::error_code missing;
  return fs::equivalent(first, second, missing);
}

bool changes_cache(const std::string& definition, const Cache& cache) {
  const auto entry = cache.find(definition.substr(0, definition.find_first_of(":=")));
  return entry == cache.end() || entry->second.value != definition.substr(definition.find('=') + 1);
}

bool needs_configure(const ProjectRequest& request, const Cache& cache) {
  return !is_generated(request.build) ||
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
  const std::string cmake = cache_value(cache, "CMAKE_COMMAND");
  const std::string source = cache_value(cache, "CMAKE_HOME_DIRECTORY");
  std::vector<std::string> command{cmake.empty() ? "cmake" : cmake, "-S",
                                   source.empty() ? request.source.value_or(".").string() : source, "-B",
                                   request.build};
  if (!request.generator.empty()) command.insert(command.end(), {"-G", request.generator});
  for (const std::string& definition : request.definitions) command.push_back("-D" + definition);
  console::status("Configuring " + request.build.string());
  run_build_tool(command, "configure", request.build, request.build / "cppbench/configure.log");
}

std::string chosen_configuration(const UserTree& tree, const std::string& requested) {
  if (!tree.multi_config()) return tree.value("CMAKE_BUILD_TYPE");
  // A project may set its configurations outside the cache; their build files tell.
  const auto exists = [&](const std::string& name) {
    return fs::exists(tree.build / ("build-" + name + ".ninja"));
  };
  std::string asked = requested.empty() ? environment_variable("CMAKE_CONFIG_TYPE").value_or("") : requested;
  if (exists(asked)) return asked;
  const std::vector<std::string> offered = split(tree.value("CMAKE_CONFIGURATION_TYPES"), ';');
  if (asked.empty() && exists("Release")) return "Release";
  for (const std::string& name : offered) {
    if (exists(name) && (asked.empty() || upper_case(name) == upper_case(asked))) return name;
  }
  fail("{} has no configuration \"{}\". It has {}.", tree.build.string(), asked, join(offered, ", "));
}

UserTree read_user_tree(const ProjectRequest& request) {
  UserTree tree{.cache = read_cache(request.build)};
  tree.source = tidy(tree.value("CMAKE_HOME_DIRECTORY"));
  tree.build = tidy(tree.value("CMAKE_CACHEFILE_DIR"));
  tree.configuration = chosen_configuration(tree, request.configuration);
  return tree;
}

}  // namespace

bool UserTree::declares_benchmarks() const {
  // The manifest would outlive the lines that wrote it.
  const fs::path targets = build / "CMakeFiles/TargetDirectories.txt";
  return fs::exists(targets) && read_file(targets).find("/cppbench_all.dir\n") != std::string::npos;
}

MakeProgram UserTree::make_program(const fs::path& tree, const std::string& tree_configuration) const {
  const std::string generator = value("CMAKE_GENERATOR");
  const bool ninja = generator.starts_with("Ninja");
  if (!ninja && generator != "Unix Makefiles")
    fail("CppBench works with Unix Makefiles, Ninja and Ninja Multi-Config, not with {}", generator);
  const std::string program = value("CMAKE_MAKE_PROGRAM");
  MakeProgram make{{program.empty() ? (ninja ? "ninja" : "make") : program, "-C", tree},
                   "cmake_check_build_system"};
  if (ninja) {
    make.regeneration_target = multi_config() ? "build-" + tree_configuration + ".ninja" : "build.ninja";
    make.command.insert(make.command.end(), {"-f", make.regeneration_target});
  }
  return make;
}

UserTree open_user_tree(const ProjectRequest& request) {
  // Our targets set this. The build tool that runs them is at work in the tree, and has brought it up to
  // date.
  if (environment_variable("_CPPBENCH_CURRENT_TREE") == request.build.string())
    return read_user_tree(request);

  check_request(request, read_cache(request.build));
  const FileLock lock = lock_build_tree(request.build);
  if (const Cache cache = read_cache(request.build); needs_configure(request, cache))
    configure_user_tree(request, cache);

  // ctest and the command line come here without the build tool having looked at the CMake files.
  const UserTree tree = read_user_tree(request);
  MakeProgram make = tree.make_program(tree.build, tree.configuration);
  make.command.push_back(make.regeneration_target);
  run_build_tool(make.command, "configure", tree.build, tree.workspace() / "configure.log");
  return read_user_tree(request);
}

FileLock lock_build_tree(const fs::path& build) {
  return FileLock(build / "cppbench/lock",
                  [] { console::status("Waiting for another benchmark in this build tree"); });
}

}  // namespace cppbench::project
