#include "project/downloads.h"

#include <fmt/format.h>

#include "project/file_api.h"
#include "project/paths.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::string_view kSourceOverride = "FETCHCONTENT_SOURCE_DIR_";

/// The folder that the script of a download names, where the declaration chose one of its own.
std::optional<fs::path> scripted_source(const fs::path& script) {
  if (!fs::exists(script)) return std::nullopt;
  std::optional<fs::path> source;
  for (const std::string& line : split(read_file(script), '\n')) {
    const std::vector<std::string> words = command_words(trim(line));
    if (words.size() == 2 && words[0] == "SOURCE_DIR") source = words[1];
    if (line.starts_with("source_dir=")) source = line.substr(line.find('=') + 1);
  }
  return source;
}

std::optional<fs::path> fetched_source(const UserTree& user, const std::string& name) {
  const fs::path base = user.value("FETCHCONTENT_BASE_DIR");
  // Up to policy CMP0168 a download has a build tree of its own; after it, only notes.
  std::vector<fs::path> scripts{base / (name + "-subbuild") / "CMakeLists.txt"};
  for (const char* method : {"gitinfo", "urlinfo"})
    scripts.push_back(user.build / "CMakeFiles/fc-stamp" / name / fmt::format("{}-{}.txt", name, method));
  std::optional<fs::path> source;
  for (const fs::path& script : scripts) {
    if (!source) source = scripted_source(script);
  }
  if (!source) source = base / (name + "-src");
  return fs::is_directory(*source) ? source : std::nullopt;
}

}  // namespace

Cache fetched_sources(const UserTree& user) {
  Cache sources;
  for (const auto& [variable, entry] : user.cache) {
    if (!variable.starts_with(kSourceOverride) || !entry.value.empty()) continue;
    const std::string name = lower_case(variable.substr(kSourceOverride.size()));
    if (const auto source = fetched_source(user, name)) sources[variable] = {"PATH", *source};
  }
  return sources;
}

void copy_fetched_scripts(const UserTree& user, const fs::path& build) {
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(user.build / "cmake", missing)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with("CPM") && name.extension() == ".cmake")
      write_file_if_changed(build / "cmake" / name, read_file(entry.path()));
  }
}

void link_shared_sources(const UserTree& user, const Cache& cache, const fs::path& build) {
  for (const auto& [variable, source] : fetched_sources(user)) {
    const std::optional<fs::path> link = moved(source.value, user.build, build);
    if (!link) continue;
    // A download of the tree's own must not go through an earlier link.
    if (fs::is_symlink(*link)) fs::remove(*link);
    if (cache_value(cache, variable) != source.value || fs::exists(*link)) continue;
    fs::create_directories(link->parent_path());
    fs::create_directory_symlink(source.value, *link);
  }
}

Cache sources_declared_alike(Cache sources, const Manifest& candidate, const Manifest& baseline) {
  std::erase_if(sources, [&](const auto& source) {
    return candidate.first(source.first) != baseline.first(source.first);
  });
  return sources;
}

}  // namespace cppbench::project
