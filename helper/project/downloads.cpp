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

/// Where downloads may lie. A project can set FETCHCONTENT_BASE_DIR without the cache knowing.
std::vector<fs::path> possible_bases(const UserTree& user) {
  std::vector<fs::path> bases{user.value("FETCHCONTENT_BASE_DIR")};
  for (const auto& [name, entry] : user.cache) {
    if (entry.type == "STATIC" && name.ends_with("_SOURCE_DIR"))
      bases.push_back(fs::path(entry.value).parent_path());
  }
  std::error_code unreadable;
  for (const fs::path& top : {user.build, user.source}) {
    bases.push_back(top);
    for (const auto& entry : fs::directory_iterator(top, unreadable)) {
      if (entry.is_directory(unreadable)) bases.push_back(entry);
    }
  }
  return bases;
}

std::optional<fs::path> fetched_source(const UserTree& user, const std::string& name, const fs::path& base) {
  // Up to policy CMP0168 a download has a build tree of its own; after it, only notes.
  std::vector<fs::path> scripts{base / (name + "-subbuild") / "CMakeLists.txt"};
  for (const char* method : {"gitinfo", "urlinfo"})
    scripts.push_back(user.build / "CMakeFiles/fc-stamp" / name / fmt::format("{}-{}.txt", name, method));
  std::optional<fs::path> source;
  for (const fs::path& script : scripts) {
    if (!source) source = scripted_source(script);
  }
  if (!source) source = base / (name + "-src");
  std::error_code unreadable;
  return fs::is_directory(*source, unreadable) ? std::optional(real_path(*source)) : std::nullopt;
}

}  // namespace

Downloads fetched_sources(const UserTree& user) {
  Downloads downloads;
  std::vector<fs::path> bases;
  for (const auto& [variable, entry] : user.cache) {
    if (!variable.starts_with(kSourceOverride) || !entry.value.empty()) continue;
    if (bases.empty()) bases = possible_bases(user);
    for (auto base = bases.begin(); base != bases.end() && !downloads.contains(variable); ++base) {
      if (const auto source =
              fetched_source(user, lower_case(variable.substr(kSourceOverride.size())), *base))
        downloads[variable] = *source;
    }
  }
  return downloads;
}

std::vector<fs::path> fetched_scripts(const UserTree& user) {
  std::vector<fs::path> scripts;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(user.real_build / "cmake", missing)) {
    if (entry.path().filename().native().starts_with("CPM") && entry.path().extension() == ".cmake")
      scripts.push_back(entry);
  }
  return scripts;
}

}  // namespace cppbench::project
