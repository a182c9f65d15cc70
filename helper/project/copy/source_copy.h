#pragma once

#include <string>
#include <unordered_map>

#include "project/copy/relocation.h"
#include "project/copy/source_scan.h"

namespace cppbench::project {

/// Keeps a mirror in step with the user's files. An index says what each copy was made from, so that what the
/// variant's build wrote among them stays until the user's own file changes.
class SourceCopy {
 public:
  SourceCopy(const Relocation& relocation, const TrackedFiles& tracked);

  /// Returns false if the user and the variant's build have both changed a file. Nothing tells whether it is
  /// a source or something generated, so the mirror must then be made afresh.
  bool update(const CopyPlan& plan);

  /// The user's files that the last update found changed, new or gone.
  const std::vector<std::string>& changed() const { return changed_; }

 private:
  struct Copied {
    SourceEntry source;
    std::uint64_t copy_stamp = 0;
    bool is_wanted = false;
  };

  fs::path index_file() const;
  void read_index();
  void write_index() const;
  bool is_as_we_left_it(const Copied& copied) const;
  bool remove_unwanted();
  bool make(const SourceEntry& entry, bool is_first_copy);
  void copy_file(const fs::path& original, const fs::path& copy, bool is_first_copy) const;

  const Relocation& relocation_;
  const TrackedFiles& tracked_;
  std::unordered_map<std::string, Copied> index_;
  std::vector<std::string> changed_;
};

/// Makes the absolute paths in a text file or a link, which lies in the mirror, lead into the mirror.
/// A harness's header also gets its adapter.
void relocate_file(const fs::path& file, const Relocation& relocation);

bool have_same_content(const fs::path& first, const fs::path& second);

}  // namespace cppbench::project
