#include "project/user_tree.h"

#include <algorithm>

#include "project/build_tool.h"
#include "project/build_world.h"
#include "project/copy/private_place.h"
#include "project/paths.h"
#include "support/console.h"
#include "support/error.h"
#include "support/process.h"
#include "support/secrets.h"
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

bool changes_options(const ProjectRequest& request, const Cache& cache) {
  return std::any_of(request.definitions.begin(), request.definitions.end(),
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

std::string chosen_configuration(const UserTree& tree, const std::string& requested) {
  if (!tree.multi_config()) return tree.value("CMAKE_BUILD_TYPE");
  const std::vector<std::string> offered = split(tree.value("CMAKE_CONFIGURATION_TYPES"), ';');
  // A project may set its configurations outside the cache; their build files tell.
  const auto exists = [&](const std::string& name) {
    return fs::exists(tree.build / ("build-" + name + ".ninja")) ||
           (!tree.is_current && std::ranges::find(offered, name) != offered.end());
  };
  std::string asked = requested.empty() ? environment_variable("CMAKE_CONFIG_TYPE").value_or("") : requested;
  if (exists(asked)) return asked;
  if (asked.empty() && exists("Release")) return "Release";
  for (const std::string& name : offered) {
    if (exists(name) && (asked.empty() || upper_case(name) == upper_case(asked))) return name;
  }
  fail("{} has no configuration \"{}\". It has {}.", tree.build.string(), asked, join(offered, ", "));
}

bool file_mentions(const fs::path& file, std::string_view text) {
  return fs::exists(file) && MappedFile(file).bytes().find(text) != std::string_view::npos;
}

/// What we wrote in the tree would outlive the lines that wrote it, so only the build files tell.
void look_for_our_lines(UserTree& tree) {
  const bool ninja = tree.value("CMAKE_GENERATOR").starts_with("Ninja");
  const std::string suffix = tree.multi_config() ? '-' + tree.configuration : "";
  const fs::path targets = ninja ? "build" + suffix + ".ninja" : "Makefile";
  const fs::path inputs = !ninja           ? "CMakeFiles/Makefile.cmake"
                          : suffix.empty() ? targets
                                           : fs::path("CMakeFiles/impl" + suffix + ".ninja");
  tree.declares_benchmarks =
      file_mentions(tree.build / targets, ninja ? "\nbuild cppbench_all:" : "\ncppbench_all:");
  tree.includes_module =
      tree.declares_benchmarks || file_mentions(tree.build / inputs, "/modules/Benchmark.cmake");
}

/// The setting as far as it can be known without a benchmark.
std::vector<std::string> writable_folders(const ProjectRequest& request, Cache cache) try {
  for (const std::string& definition : request.definitions)
    cache[definition.substr(0, definition.find_first_of(":="))].value =
        definition.substr(definition.find('=') + 1);
  return read_plain_executable("", {request.flags, cache, {}}).writable;
} catch (const Error&) {
  return {};  // a bad setting is reported with the benchmark that it spoils
}

/// All that is known before the tree is configured.
UserTree locate_user_tree(const ProjectRequest& request) {
  UserTree tree{.cache = read_cache(request.build)};
  const std::string source = tree.value("CMAKE_HOME_DIRECTORY");
  tree.real_source = real_path(source.empty() ? request.source.value_or(".") : fs::path(source));
  tree.build = tree.real_build = real_path(request.build);
  tree.repository = find_repository(tree.real_source);
  tree.top = tree.repository ? tree.repository->top : tree.real_source;
  tree.tracked = TrackedFiles(tree.top, tree.repository.has_value());
  tree.place = claim_private_place(tree.real_build, tree.top);
  tree.writable = writable_folders(request, tree.cache);
  return tree;
}

void read_user_tree(const ProjectRequest& request, UserTree& tree) {
  tree.cache = read_cache(request.build);
  for (const auto& [name, entry] : tree.cache) learn_variable(name, entry.value);
  tree.source = tidy(tree.value("CMAKE_HOME_DIRECTORY"));
  tree.build = tidy(tree.value("CMAKE_CACHEFILE_DIR"));
  tree.configuration = chosen_configuration(tree, request.configuration);
  look_for_our_lines(tree);
  // Nobody saw the environment of a configure without our module. That of the next command is the best guess.
  const fs::file_time_type recorded = time_of_configure_record(tree.build);
  if (recorded == fs::file_time_type::min() ||
      (!tree.includes_module && recorded < time_of_last_configure(tree.build)))
    write_configure_record(tree.build, own_environment(), {});
  tree.record = read_configure_record(tree.build, tree.source);
}

/// This file exists if we refused the tree's last configure a write. It holds that configure's time, so a
/// later configure makes it void.
fs::path refusal_note(const UserTree& tree) { return tree.place / "configure-refused"; }

std::string last_configure(const UserTree& tree) {
  return std::to_string(time_of_last_configure(tree.real_build).time_since_epoch().count());
}

bool was_refused_a_write(const UserTree& tree) {
  return fs::exists(refusal_note(tree)) && read_file(refusal_note(tree)) == last_configure(tree);
}

/// Runs the project's CMake code in the user's tree, where it may write to that tree alone.
void configure_confined(UserTree& tree, std::vector<std::string> command,
                        const std::vector<std::string>& definitions) {
  const Confinement confinement = confine_to(tree, {tree.real_build}, tree.place / "refusals");
  fs::remove(confinement.refusal_log);
  const std::string before = last_configure(tree);
  try {
    run_build_tool({std::move(command), "configure", tree.real_build, tree.log("configure")}, confinement);
  } catch (const BuildFailure&) {
    if (refused_writes(confinement.refusal_log).empty() || !fs::exists(tree.real_build / "CMakeCache.txt"))
      throw;
  }
  if (last_configure(tree) == before) return;
  write_configure_record(tree.real_build, tree.record.environment, definitions);
  if (refused_writes(confinement.refusal_log).empty()) return;
  write_file(refusal_note(tree), last_configure(tree));
  // The user's next build then configures again, and until then nothing is known to be broken.
  fs::last_write_time(tree.real_build / "CMakeCache.txt", fs::file_time_type::clock::now());
  fs::remove(tree.real_build / "cppbench/manifest/unfinished");
}

void configure_user_tree(const ProjectRequest& request, UserTree& tree) {
  const std::string cmake = tree.value("CMAKE_COMMAND");
  const std::string source = tree.value("CMAKE_HOME_DIRECTORY");
  std::vector<std::string> command{cmake.empty() ? "cmake" : cmake, "-S",
                                   source.empty() ? request.source.value_or(".").string() : source, "-B",
                                   request.build};
  if (!request.generator.empty()) command.insert(command.end(), {"-G", request.generator});
  for (const std::string& definition : request.definitions) command.push_back("-D" + definition);
  console::status("Configuring " + request.build.string());
  if (tree.cache.empty()) fs::remove_all(tree.real_build / "cppbench/configure");
  tree.record.environment = own_environment();
  configure_confined(tree, std::move(command), request.definitions);
}

}  // namespace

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
  if (environment_variable("_CPPBENCH_CURRENT_TREE") == request.build.string()) {
    UserTree tree = locate_user_tree(request);
    read_user_tree(request, tree);
    return tree;
  }

  check_request(request, read_cache(request.build));
  const FileLock lock = lock_build_tree(request.build);
  UserTree tree = locate_user_tree(request);
  if (changes_options(request, tree.cache) || (!is_generated(request.build) && !was_refused_a_write(tree))) {
    configure_user_tree(request, tree);
  } else if (!was_refused_a_write(tree)) {
    // ctest and the command line come here without the build tool having looked at the CMake files.
    read_user_tree(request, tree);
    MakeProgram make = tree.make_program(tree.build, tree.configuration);
    make.command.push_back(make.regeneration_target);
    configure_confined(tree, std::move(make.command), {});
  }
  tree.is_current = !was_refused_a_write(tree);
  read_user_tree(request, tree);
  return tree;
}

FileLock lock_build_tree(const fs::path& build) {
  return FileLock(build / "cppbench/lock",
                  [] { console::status("Waiting for another benchmark in this build tree"); });
}

}  // namespace cppbench::project
