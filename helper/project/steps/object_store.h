#pragma once

#include <string>
#include <string_view>

#include "project/steps/compile_command.h"
#include "support/files.h"

namespace cppbench::project {

/// What each side last compiled for one object file. A side takes another's object where the command and
/// every input are alike, so a second side, or a tree that was made afresh, compiles only what differs.
class ObjectStore {
 public:
  /// `remarks` is the file with the compiler's remarks on the object, or empty.
  ObjectStore(const CompileStep& step, fs::path mirror, fs::path remarks);

  /// Writes the object and its dependency file, if some side has compiled the same.
  bool reuse() const;
  /// Call it when both files are written.
  void keep() const;

 private:
  fs::path entry_of(std::string_view side) const;
  bool reuse_from(std::string_view side) const;
  bool preprocessed_text_names_side() const;
  void keep(const std::string& dependencies, const std::string& inputs) const;

  const CompileStep& step_;
  fs::path mirror_;
  fs::path remarks_;
  std::string side_;
  std::string command_;  // a fingerprint
};

}  // namespace cppbench::project
