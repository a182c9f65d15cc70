#include "project/sources.h"

#include <algorithm>

#include "project/paths.h"
#include "support/console.h"
#include "support/error.h"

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
  if (!fs::exists(stamp) || read_file(stamp) != revision.commit) {
    console::status(fmt::format("Checking out {}", revision_name));
    fs::remove_all(variants);
    check_out(revision, checkout);
  }
  write_file(stamp, revision.commit);  // also marks the folder as used now
  remove_old_baselines(variants.parent_path());
  return {tidy(checkout / revision.subfolder), variants, std::move(revision)};
}

}  // namespace cppbench::project
