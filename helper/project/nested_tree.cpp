#include "project/nested_tree.h"

#include <set>

#include "project/build_tool.h"
#include "project/file_api.h"
#include "project/inherited_cache.h"
#include "support/console.h"
#include "support/error.h"
#include "support/installation.h"

namespace cppbench::project {
namespace {

bool file_holds(const fs::path& path, const std::string& text) {
  return fs::exists(path) && read_file(path) == text;
}

std::set<fs::path> cmake_files_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    if (entry.path().extension() == ".cmake") files.insert(entry.path());
  }
  return files;
}

/// Time stamps cannot tell that another version of CppBench was installed: a package keeps old ones.
std::string edition_of_our_sources() {
  std::set<fs::path> files;
  for (const char* folder : {"cmake", "runtime"}) {
    for (const auto& entry : fs::recursive_directory_iterator(installation::resource(folder))) {
      if (entry.is_regular_file()) files.insert(entry.path());
    }
  }
  std::string text;
  for (const fs::path& file : files) text += read_file(file);
  return fingerprint(text);
}

/// CMakeFiles/<version of CMake>, where a release candidate or a vendor's has a suffix.
fs::path compiler_records(const UserTree& user) {
  const std::string version =
      fmt::format("{}.{}.{}", user.value("CMAKE_CACHE_MAJOR_VERSION"),
                  user.value("CMAKE_CACHE_MINOR_VERSION"), user.value("CMAKE_CACHE_PATCH_VERSION"));
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(user.build / "CMakeFiles", missing)) {
    if (entry.path().filename().native().starts_with(version + '-'))
      return "CMakeFiles" / entry.path().filename();
  }
  return fs::path("CMakeFiles") / version;
}

}  // namespace

std::string toolchain_identity(const UserTree& user) {
  std::string text = user.value("CMAKE_GENERATOR");
  for (const fs::path& file : cmake_files_in(user.build / compiler_records(user))) text += read_file(file);
  return fingerprint(text);
}

NestedTree::NestedTree(const UserTree& user, Plan plan) : user_(user), plan_(std::move(plan)) {
  static const std::string edition = edition_of_our_sources();
  plan_.cache["_CPPBENCH_EDITION"] = {"INTERNAL", edition};
  for (const auto& [name, entry] : nested_tree_settings()) plan_.cache[name] = entry;
  const char* variable = user_.multi_config() ? "CMAKE_CONFIGURATION_TYPES" : "CMAKE_BUILD_TYPE";
  plan_.cache[variable] = {"STRING", plan_.configuration};
  if (plan_.inherited_compilers) plan_.cache["CMAKE_PLATFORM_INFO_INITIALIZED"] = {"INTERNAL", "1"};
}

std::string NestedTree::script() const {
  return fmt::format("# Toolchain {}\n{}", toolchain_identity(user_), cache_script(plan_.cache));
}

bool NestedTree::is_configured() const {
  return file_holds(own_file("configured.cmake"), script()) && fs::exists(plan_.build / "CMakeCache.txt");
}

void NestedTree::configure() const {
  console::status("Configuring " + plan_.subject);
  const fs::path records = compiler_records(user_);
  for (const fs::path& earlier : {own_file("configured.cmake"), plan_.build / "CMakeCache.txt",
                                  plan_.build / records, plan_.confinement.refusal_log})
    fs::remove_all(earlier);
  write_file(own_file("initial.cmake"), script());
  request_code_model(plan_.build);
  if (plan_.inherited_compilers) {
    for (const fs::path& file : cmake_files_in(user_.build / records))
      write_file(plan_.build / records / file.filename(),
                 plan_.inherited_compilers->everywhere(read_file(file)));
  }
  run({user_.value("CMAKE_COMMAND"), "-S", plan_.source, "-B", plan_.build, "-G",
       user_.value("CMAKE_GENERATOR"), "-C", own_file("initial.cmake"), "-Wno-dev", "-Wno-deprecated"},
      "configure");
  fs::rename(own_file("initial.cmake"), own_file("configured.cmake"));
}

void NestedTree::regenerate() const {
  MakeProgram make = user_.make_program(plan_.build, plan_.configuration);
  make.command.push_back(make.regeneration_target);
  run(std::move(make.command), "configure");
}

void NestedTree::build(const std::vector<std::string>& targets) const {
  std::vector<std::string> command = user_.make_program(plan_.build, plan_.configuration).command;
  command.push_back(fmt::format("-j{}", parallel_jobs()));
  command.insert(command.end(), targets.begin(), targets.end());
  run(std::move(command), "build");
}

void NestedTree::run(std::vector<std::string> arguments, const std::string& verb) const {
  run_build_tool({std::move(arguments), verb, plan_.subject, user_.log(verb)}, plan_.confinement);
}

}  // namespace cppbench::project
