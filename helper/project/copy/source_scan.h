#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "project/git.h"
#include "support/files.h"

namespace cppbench::project {

/// What a mirror holds of the user's files. The other entries of the folders above these become links, so
/// that a path such as "../common" leads where it does for the user. Paths have no links in them.
struct CopyPlan {
  std::set<std::string> copied;    // files and folders
  std::set<std::string> left_out;  // what the variant makes or checks out for itself
};

/// One thing that a mirror should hold.
struct SourceEntry {
  enum class Kind : char {
    folder = 'd',
    file = 'f',
    git_file = 'g',          // git changes these in both places, and the user's version is as good as ours
    symlink = 's',           // a copy of the user's link
    link = 'l',              // a link to the user's own file or folder
    borrowed_objects = 'o',  // a repository's objects, which are read where they are
  };

  std::string path;  // the user's
  Kind kind = Kind::file;
  std::uint64_t stamp = 0;
};

/// Changes whenever the file does.
std::uint64_t change_stamp(const struct stat& status);

/// Lists the entries, each folder before its content. It costs one `stat` for each file. `known` gives an
/// entry that the mirror has already, which spares deciding again whether it is too large to copy.
std::vector<SourceEntry> scan_sources(const CopyPlan& plan, const TrackedFiles& tracked,
                                      const std::function<const SourceEntry*(const std::string&)>& known);

}  // namespace cppbench::project
