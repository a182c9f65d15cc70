#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recording/counts.h"
#include "recording/events.h"
#include "support/files.h"
#include "support/warning.h"
#include "symbols/function.h"

namespace cppbench::symbols {

/// One instruction of one binary, or one frame that has only a name. Ids are dense.
using LocationId = std::uint32_t;

/// Where binaries are looked for. A copy with another build id is never used.
struct BinarySearch {
  /// Asked first, for the host's copy of a recorded path.
  std::function<std::optional<fs::path>(const std::string& path, const std::string& build_id)> host_copy;
  std::vector<fs::path> folders;       // searched by build id
  std::vector<fs::path> source_roots;  // code from these is the user's, whatever its namespace
  fs::path source_mirror;              // if given, the code was built from the copies of the sources in there
};

class Catalog;

/// Names addresses. One instance serves all passes of a profile, so that they share function ids.
class Symbolizer {
 public:
  explicit Symbolizer(BinarySearch search);
  ~Symbolizer();

  /// Ids are dense. The reference stays valid.
  const Function& function(FunctionId id) const;
  std::size_t function_count() const;

  /// The function that holds the location, then those inlined into it, outermost first. Never empty.
  /// A function that was inlined straight into itself appears once.
  std::span<const FunctionId> functions_at(LocationId location);

  FunctionId hooked_function(const recording::HookedFunction& hooked);

  /// Such as binaries that were missing or had changed.
  Warnings warnings() const;

  /// For the rest of this stage.
  Catalog& catalog() { return *catalog_; }

 private:
  std::unique_ptr<Catalog> catalog_;
};

}  // namespace cppbench::symbols
