#include "project/nested_tree.h"

#include <set>

#include "project/build_tool.h"
#include "project/downloads.h"
#include "project/file_api.h"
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

}  // namespace

NestedTree::NestedTree(const UserTree& user, Plan plan) : user_(user), plan_(std::move(plan)) {
  static const std::string edition = edition_of_our_sources();
  plan_.cache["_CPPBENCH_EDITION"] = {"INTERNAL", edition};
  const char* variable = user_.multi_config() ? "CMAKE_CONFIGURATION_TYPES" : "CMAKE_BUILD_TYPE";
  plan_.cache[variable] = {"STRING", plan_.configuration};
  if (plan_.inherits_compilers) plan_.cache["CMAKE_PLATFORM_INFO_INITIALIZED"] = {"INTERNAL", "1"};
}

/// CMakeFiles/<version of CMake>
fs::path NestedTree::compiler_records(const fs::path& build) const {
  const std::string version =
      fmt::format("{}.{}.{}", user_.value("CMAKE_CACHE_MAJOR_VERSION"),
                  user_.value("CMAKE_CACHE_MINOR_VERSION"), user_.value("CMAKE_CACHE_PATCH_VERSION"));
  for (const auto& entry : fs::directory_iterator(user_.build / "CMakeFiles")) {
    const std::string name = entry.path().filename();
    if (name.starts_with(version + '-'))
      return build / "CMakeFiles" / name;  // a release candidate or a vendor's
  }
  return build / "CMakeFiles" / version;
}

std::string NestedTree::compiler_identity() const {
  std::string text = user_.value("CMAKE_GENERATOR") + plan_.source.string();
  for (const fs::path& file : cmake_files_in(compiler_records(user_.build))) text += read_file(file);
  return fingerprint(text);
}

std::string NestedTree::script() const {
  return fmt::format("# Compilers {}\n{}", compiler_identity(), cache_script(plan_.cache));
}

bool NestedTree::is_configured() const {
  return file_holds(own_file("configured.cmake"), script()) && fs::exists(plan_.build / "CMakeCache.txt");
}

void NestedTree::configure() const {
  console::status("Configuring " + plan_.subject);
  // Make would keep the objects of another compiler.
  if (!file_holds(own_file("compilers"), compiler_identity())) fs::remove_all(plan_.build);
  write_file(own_file("compilers"), compiler_identity());

  fs::remove(own_file("configured.cmake"));
  fs::remove(plan_.build / "CMakeCache.txt");
  write_file(own_file("initial.cmake"), script());
  request_code_model(plan_.build);
  copy_fetched_scripts(user_, plan_.build);
  link_shared_sources(user_, plan_.cache, plan_.build);
  if (plan_.inherits_compilers) {
    for (const fs::path& file : cmake_files_in(compiler_records(user_.build)))
      write_file_if_changed(compiler_records(plan_.build) / file.filename(), read_file(file));
  }
  run_build_tool(
      {user_.value("CMAKE_COMMAND"), "-S", plan_.source, "-B", plan_.build, "-G",
       user_.value("CMAKE_GENERATOR"), "-C", own_file("initial.cmake"), "-Wno-dev", "-Wno-deprecated"},
      "configure", plan_.subject, own_file("configure.log"));
  fs::rename(own_file("initial.cmake"), own_file("configured.cmake"));
}

void NestedTree::regenerate() const {
  // The user configured again, and a glob may have found other files.
  const auto configured = [](const fs::path& build) {
    std::error_code never;
    return fs::last_write_time(build / "CMakeFiles/cmake.check_cache", never);
  };
  if (configured(user_.build) > configured(plan_.build))
    fs::last_write_time(plan_.build / "CMakeCache.txt", fs::file_time_type::clock::now());
  MakeProgram make = user_.make_program(plan_.build, plan_.configuration);
  make.command.push_back(make.regeneration_target);
  run_build_tool(make.command, "configure", plan_.subject, own_file("configure.log"));
}

void NestedTree::build(const std::vector<std::string>& targets) const {
  std::vector<std::string> command = user_.make_program(plan_.build, plan_.configuration).command;
  command.push_back(fmt::format("-j{}", parallel_jobs()));
  command.insert(command.end(), targets.begin(), targets.end());
  run_build_tool(std::move(command), "build", plan_.subject, own_file("build.log"));
}

}  // namespace cppbench::project
