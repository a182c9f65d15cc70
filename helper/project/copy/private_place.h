#pragma once

#include <array>
#include <string_view>

#include "support/files.h"

/// The folder that holds a build tree's variants. It lies outside the user's trees, where no glob of theirs
/// finds it, and only its owner can enter it:
///
///   <place>/<side>/<kind>/   a mirror, with the variant's sources and build tree under the user's own paths
///   <place>/<side>/<kind>.notes/
///   <place>/objects/         what the sides compiled, for each other
namespace cppbench::project {

/// The folders of the candidate and of the baselines that are kept. The names have one length, because the
/// length of a path shifts a program's stack and data. They look random, so that four of their letters in an
/// object file show that it holds a piece of such a path.
inline constexpr std::array<std::string_view, 4> kSideFolders{"cQx7Zk3W", "bJv2Yh8M", "bKw5Xg9N", "bLz4Vf6R"};

/// Makes the place if need be, and keeps it from being removed while this process lives. Also removes the
/// places whose build trees are gone.
fs::path claim_private_place(const fs::path& build, const fs::path& sources);

/// Also where a build has left folders in it that are read-only, as unpacking an archive may.
void remove_built_folder(const fs::path& folder);

/// Where the user's `path` is in a mirror.
inline fs::path mirrored(const fs::path& mirror, const fs::path& path) {
  return mirror / path.relative_path();
}

inline fs::path notes_of(const fs::path& mirror) { return mirror.native() + ".notes"; }
inline fs::path objects_of(const fs::path& place) { return place / "objects"; }

}  // namespace cppbench::project
