#include "device/library_path.h"

#include <algorithm>

#include "support/text.h"

namespace cppbench::device {

void add_library_path(const std::vector<fs::path>& libraries, std::vector<std::string>& environment,
                      std::string inherited) {
  constexpr std::string_view kPrefix = "LD_LIBRARY_PATH=";
  std::vector<std::string> folders;
  for (const fs::path& library : libraries) {
    const std::string folder = library.parent_path();
    const bool would_split = folder.find_first_of(":;") != std::string::npos;
    if (!would_split && std::find(folders.begin(), folders.end(), folder) == folders.end())
      folders.push_back(folder);
  }
  if (folders.empty()) return;
  for (const std::string& entry : environment)
    if (entry.starts_with(kPrefix)) inherited = entry.substr(kPrefix.size());
  if (!inherited.empty()) folders.push_back(inherited);
  std::erase_if(environment, [&](const std::string& entry) { return entry.starts_with(kPrefix); });
  environment.push_back(std::string(kPrefix) + join(folders, ":"));
}

}  // namespace cppbench::device
