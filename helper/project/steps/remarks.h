#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "project/steps/compile_command.h"
#include "support/files.h"

/// What GCC and Clang say of the loops that they vectorise and the calls that they inline. Asking changes no
/// code.
namespace cppbench::project {

struct Remark {
  enum class Kind : std::uint8_t { vectorized, not_vectorized, not_inlined };

  Kind kind = Kind::vectorized;
  std::string file;
  std::uint32_t line = 0;
  std::string text;

  auto operator<=>(const Remark&) const = default;
};

/// Holds one file for each of the target's objects.
fs::path remark_folder(const fs::path& mirror, const std::string& target);
std::vector<Remark> read_remarks(const fs::path& file);

/// The wish for the remarks of one compiler or linker command.
class RemarkRequest {
 public:
  /// Takes `--remarks=COMPILER_ID/TARGET` off the front of the command, if it is there.
  RemarkRequest(const fs::path& mirror, ToolWords& command);

  /// Where the remarks on this object or binary go. Empty if none are wanted.
  fs::path file_for(const fs::path& output) const;
  /// Returns the exit status.
  int run(const ToolWords& command, const fs::path& output) const;

 private:
  fs::path mirror_;
  fs::path folder_;
  ToolWords flags_;
};

}  // namespace cppbench::project
