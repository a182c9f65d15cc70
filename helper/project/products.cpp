#include "project/products.h"

#include <optional>
#include <set>

#include "project/copy/private_place.h"
#include "project/manifest.h"
#include "project/paths.h"

namespace cppbench::project {

Products read_products(const fs::path& mirror, const fs::path& build, const CodeModel& model) {
  Products products;
  std::map<std::string, std::string> target_of_rule;  // by the file's name, as a rule may lie elsewhere
  for (const auto& [name, target] : model.targets) {
    for (const fs::path& source : target.sources) {
      if (source.extension() == ".rule") target_of_rule.try_emplace(source.filename(), name);
    }
    if (!target.artifact.empty())
      products[real_path(moved(target.artifact, mirror, "/").value_or(target.artifact))] = {target.artifact,
                                                                                            name};
  }

  // Each rule gives its folder, and then the words that name its outputs. CMake names it after the first.
  const std::string text = read_file(build / ("cppbench/manifest/products-" + model.configuration));
  fs::path folder;
  std::optional<std::string> maker;
  for (const Manifest rules(text); const auto& [key, value] : rules.records()) {
    if (key == "rule") {
      folder = value;
      maker.reset();
    } else if (!value.empty()) {
      const fs::path path = tidy(folder / value);
      if (!maker) maker = target_of_rule[path.filename().native() + ".rule"];
      products.try_emplace(real_path(path),
                           Product{key == "made outside" ? path : mirrored(mirror, path), *maker});
    }
  }
  return products;
}

bool is_for_building(const fs::path& path) {
  static const std::set<fs::path> names{"CMakeLists.txt",    "CMakeCache.txt",
                                        "CMakeFiles",        "Makefile",
                                        "Testing",           "_deps",
                                        "cppbench",          "compile_commands.json",
                                        "CMakePresets.json", "DartConfiguration.tcl"};
  static const std::set<fs::path> extensions{".c",  ".cc",    ".cpp",   ".cxx", ".cppm", ".h",
                                             ".hh", ".hpp",   ".hxx",   ".inl", ".ipp",  ".a",
                                             ".o",  ".cmake", ".ninja", ".pc",  ".md",   ".rst"};
  return path.filename().native().starts_with('.') || names.contains(path.filename()) ||
         extensions.contains(path.extension());
}

}  // namespace cppbench::project
