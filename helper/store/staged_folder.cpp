#include "store/staged_folder.h"

#include <algorithm>

#include "store/file_names.h"
#include "support/interrupt.h"

namespace cppbench::store {
namespace {

fs::path created(fs::path folder) {
  fs::create_directories(folder);
  return folder;
}

}  // namespace

StagedFolder::StagedFolder(fs::path folder)
    : folder_(created(std::move(folder))), lock_(folder_), staging_(folder_ / names::kStaging) {}

void StagedFolder::outdate(std::string name) { outdated_.push_back(std::move(name)); }

std::optional<fs::path> StagedFolder::find(const std::string& name) const {
  if (fs::exists(staging() / name)) return staging() / name;
  const bool outdated = std::find(outdated_.begin(), outdated_.end(), name) != outdated_.end();
  if (!outdated && fs::exists(folder_ / name)) return folder_ / name;
  return std::nullopt;
}

void StagedFolder::commit() {
  throw_if_interrupted();
  std::erase_if(outdated_, [&](const std::string& name) { return fs::exists(staging() / name); });
  std::vector<fs::path> staged(fs::directory_iterator(staging()), {});
  std::erase_if(staged, [](const fs::path& entry) { return entry.filename().string().starts_with('.'); });
  // Deleting is slow, so the old entries are only moved aside until every new one is in place.
  const ScratchFolder old(staging() / ".old");
  const auto move_aside = [&](const fs::path& name) {
    if (fs::exists(folder_ / name)) fs::rename(folder_ / name, old.path() / name);
  };
  for (const fs::path& entry : staged) {
    if (fs::is_directory(entry)) move_aside(entry.filename());
    fs::rename(entry, folder_ / entry.filename());
  }
  for (const std::string& name : outdated_) move_aside(name);
  outdated_.clear();
}

}  // namespace cppbench::store
