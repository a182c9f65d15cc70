#include "project/sources.h"

#include <algorithm>

#include "project/paths.h"
#include "support/console.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::string_view kCandidateFolder = "candidate";
constexpr std::size_t kKeptBaselines = 3;

fs::path variants_folder(const UserTree& user) {
  fs::path folder = user.workspace() / "variants";
  write_file_if_changed(folder / ".gitignore", "*\n");
  return folder;
}

void remove_old_baselines(const fs::path& variants) {
  std::vector<std::pair<fs::file_time_type, fs::path>> baselines;
  for (const auto& entry : fs::directory_iterator(variants)) {
    if (entry.is_directory() && entry.path().filename() != kCandidateFolder)
      baselines.emplace_back(entry.last_write_time(), entry.path());
  }
  std::sort(baselines.rbegin(), baselines.rend());
  for (std::size_t index = kKeptBaselines; index < baselines.size(); ++index) {
    fs::remove(baselines[index].second / "commit");
    fs::remove_all(baselines[index].second);
  }
}

}  // namespace

fs::path Sources::counterpart(const fs::path& users_file, const UserTree& user) const {
  if (!revision) return users_file;
  if (const auto in_project = moved(users_file, user.source, directory)) return *in_project;
  return moved(users_file, revision->repository, variants / "checkout").value_or(users_file);
}

Sources candidate_sources(const UserTree& user) {
  return {user.source, variants_folder(user) / kCandidateFolder};
}

Sources baseline_sources(const UserTree& user, const std::string& revision_name) {
  Revision revision = find_revision(user.source, revision_name);
  const fs::path variants = variants_folder(user) / revision.commit.substr(0, kCandidateFolder.size());
  const fs::path checkout = variants / "checkout";
  const fs::path stamp = variants / "commit";
  // The commit, then the repositories that its checkout lacks.
  std::vector<std::string> noted = split(fs::exists(stamp) ? read_file(stamp) : "", '\0');
  if (noted.empty() || noted.front() != revision.commit ||
      std::any_of(noted.begin() + 1, noted.end(), [](const std::string& path) { return fs::exists(path); })) {
    console::status(fmt::format("Checking out {}", revision_name));
    fs::remove_all(variants);
    noted = {revision.commit};
    for (const fs::path& repository : check_out(revision, checkout)) noted.push_back(repository);
  }
  write_file(stamp, join(noted, std::string(1, '\0')));  // also marks the folder as used now
  remove_old_baselines(variants.parent_path());
  return {tidy(checkout / revision.subfolder), variants, std::move(revision)};
}

}  // namespace cppbench::project
