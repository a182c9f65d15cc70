#pragma once

#include <vector>

#include "project/mirror.h"
#include "project/steps/link_record.h"
#include "project/variant.h"

namespace cppbench::project {

/// A variant's executable and shared libraries, linked again with their code shifted. Where the linker
/// happens to put a loop changes its speed by some percent, and over many layouts that luck averages out.
class LinkLayouts {
 public:
  struct Binary {
    fs::path file;
    LinkRecord link;
  };

  LinkLayouts(const Mirror& mirror, const Variant& variant);

  /// Those that can be linked again.
  const std::vector<Binary>& binaries() const { return binaries_; }

  /// An estimate of how long make() will take. Layouts are kept until their binary changes.
  double seconds_to_make(std::size_t count) const;
  /// Throws BuildFailure.
  void make(std::size_t count) const;

 private:
  const Mirror* mirror_;
  std::string target_;
  std::vector<Binary> binaries_;
};

}  // namespace cppbench::project
