#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/variant.h"
#include "support/file_digests.h"
#include "support/warning.h"

namespace cppbench::store {

/// A file or folder that a result depends on.
struct Watched {
  std::string path;
  bool is_program = false;  // or else a file that is built with it
  std::string digest;       // of its content; empty if it is an output
  /// The files in a folder that the runs wrote. They are outputs, and no part of the digest.
  std::vector<std::string> written;
};

/// What a result measured, by content: a new time stamp on the same bytes changes nothing here.
struct Subject {
  std::string build_id;
  std::string invocation_id;  // of the command line, and of every input that it names
  std::vector<Watched> watched;

  bool is_same_as(const Subject& other) const {
    return build_id == other.build_id && invocation_id == other.invocation_id;
  }
};

/// One for each combination of a benchmark's parameters, by its name. Without parameters the name is empty.
using Subjects = std::map<std::string, Subject>;

Subject merged(const Subjects& subjects);

/// Tells a program's inputs from its outputs, which an argument may name just as well: an output is what was
/// written while the program and its SETUP ran. Make it before the first run.
class InputWatch {
 public:
  InputWatch(const project::Variant& variant, fs::path workspace);

  /// Takes over which files earlier runs wrote, to tell whether their result still holds without a run.
  void assume_outputs_of(const Subject& earlier);

  Subject subject() const;

 private:
  struct NamedPath {
    fs::path path;
    bool is_declared = false;  // by INPUT_FILE or DATA, and not only mentioned
  };

  std::vector<NamedPath> named_paths() const;
  std::optional<Watched> watch(const NamedPath& named, FileDigests& digests) const;

  project::Variant variant_;
  fs::path workspace_;
  std::map<std::string, FileStamp> before_;
  std::set<std::string> earlier_outputs_;
};

/// Looks at the files again, and names one whose content has changed. A file that is gone cannot tell.
std::optional<Warning> change_since(const Subject& subject, const fs::path& workspace);

}  // namespace cppbench::store
