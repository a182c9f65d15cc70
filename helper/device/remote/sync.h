#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "device/remote/connection.h"
#include "support/file_digests.h"

namespace cppbench::device {

/// What a folder on the device is to hold. Names are relative to it.
struct Tree {
  std::map<std::string, fs::path> files;  // and where each is on the host
  std::map<std::string, fs::path> links;  // and what each points to
  std::set<std::string> folders;          // besides those that the others need

  /// Programs and libraries. They are stripped.
  bool is_code = false;

  bool operator==(const Tree&) const = default;
};

/// A file as it was pushed. Its size and time show whether a program has changed it since.
struct PushedFile {
  std::string content;  // a fingerprint of the host's file
  std::int64_t size = 0;
  std::int64_t modified = 0;
};

using Manifest = std::map<std::string, PushedFile>;

struct SyncPlan {
  std::vector<std::string> remove;
  std::vector<std::string> make_folders;
  std::vector<std::string> push;
  Manifest manifest;  // of every file; those to be pushed have no size or time yet
};

/// `listing` has a line from `stat -c '%f %s %Y %n'` for each entry of the device's folder.
SyncPlan plan_sync(const Tree& tree, const std::string& listing, const std::string& manifest_text,
                   FileDigests& digests);
std::string manifest_text(const Manifest& manifest);

/// What the folder holds besides the tree. A folder stands for all that is in it.
std::vector<fs::path> find_strays(Connection& connection, const Tree& tree, const fs::path& folder);

/// Makes the folder hold the tree and nothing else, with at most one transfer.
void sync_tree(Connection& connection, const Tree& tree, const fs::path& folder,
               const std::optional<fs::path>& strip, FileDigests& digests);

}  // namespace cppbench::device
