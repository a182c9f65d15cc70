#include "project/sources.h"

#include <algorithm>
#include <span>

#include "project/copy/private_place.h"

namespace cppbench::project {

Sources candidate_sources(const UserTree& user) { return {user.place / kSideFolders.front()}; }

Sources baseline_sources(const UserTree& user, const std::string& revision_name) {
  Revision revision = find_revision(user.real_source, revision_name);
  const auto stamp = [&](std::string_view side) { return user.place / side / "commit"; };
  const auto last_use = [&](std::string_view side) {
    std::error_code never;
    return fs::last_write_time(stamp(side), never);
  };
  const auto sides = std::span(kSideFolders).subspan(1);
  auto side = std::ranges::find_if(sides, [&](std::string_view name) {
    return fs::exists(stamp(name)) && read_file(stamp(name)) == revision.commit;
  });
  if (side == sides.end()) side = std::ranges::min_element(sides, {}, last_use);
  write_file(stamp(*side), revision.commit);
  std::vector<std::string> differing = differing_paths(revision);
  return {user.place / *side, std::move(revision), std::move(differing)};
}

}  // namespace cppbench::project
