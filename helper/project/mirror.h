#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "project/confine/confinement.h"
#include "project/copy/relocation.h"
#include "project/copy/source_scan.h"
#include "project/sources.h"

namespace cppbench::project {

/// The private folder of one variant. It has the user's /a/b as <root>/a/b: a copy of the sources, a build
/// tree in place of the user's, and links to all that lies around them. So every relative path leads where it
/// does for the user, and whatever a project writes beside its sources stays in here.
class Mirror {
 public:
  /// What it holds besides the side's sources. Paths are the user's.
  struct Content {
    std::set<std::string> extras;    // to be copied too, such as downloads
    std::set<std::string> products;  // made by the build outside its tree, so the user's must not be copied
    /// The sources of steps that run only once, as an ExternalProject does. A change there starts afresh.
    std::vector<std::string> built_once;
  };

  Mirror(const UserTree& user, Sources sources, const std::string& name);

  const Sources& sources() const { return sources_; }
  const fs::path& root() const { return root_; }
  fs::path of(const fs::path& users_path) const;

  /// Brings it up to date. Returns false if it had to be made afresh, build tree and all.
  bool update(const Content& content);
  /// The user's files that the last update copied or removed.
  const std::vector<std::string>& changed() const { return changed_; }
  void discard() const;
  fs::path refusal_log() const { return notes_ / "refusals"; }

  /// If the work does not end in order, as when we are killed, the next update starts afresh.
  void guard(const std::function<void()>& work) const;

  /// These three follow the content of the last update.
  const Relocation& relocation() const { return relocation_; }
  /// The same, but paths into the user's build tree stay.
  const Relocation& relocation_of_inputs() const { return inputs_; }
  Confinement confinement() const;

 private:
  bool is_outside(const fs::path& path) const;
  void plan_relocation(const Content& content);
  CopyPlan plan_copy(const Content& content) const;
  std::vector<std::string> identity(const Content& content) const;
  bool may_write_what_was_refused() const;
  bool can_go_on(const Content& content) const;
  bool copy_changes(const Content& content);
  void start_afresh(const Content& content) const;
  void check_out_revision(const Content& content) const;

  const UserTree& user_;
  Sources sources_;
  fs::path root_;
  fs::path notes_;
  Relocation relocation_;
  Relocation inputs_;
  std::vector<std::string> changed_;
};

}  // namespace cppbench::project
