#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/files.h"

/// A program may look for data beside its executable, or some folders up. A variant lives in a mirror of the
/// user's folders, and what it lacks there is linked to the user's. The links are gone while it builds, so
/// that no build writes through one.
namespace cppbench::project {

struct Neighbourhood {
  struct Mirror {
    fs::path original;
    fs::path copy;
  };

  fs::path root;  // holds every copy
  std::vector<Mirror> mirrors;
  fs::path workspace;  // of CppBench; never linked
  /// How the names of the project's binaries begin. A variant must never load the user's own.
  std::set<std::string> binary_stems;
  /// With a multi-config generator, the folder for one stands for the folder for the other.
  std::string user_configuration;
  std::string variant_configuration;
};

void link_neighbours(const Neighbourhood& neighbourhood);
void unlink_neighbours(const fs::path& root);

}  // namespace cppbench::project
