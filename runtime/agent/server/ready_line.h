#pragma once

#include <regex.h>

#include <array>
#include <string>

#include "agent/output_pipe.h"

namespace cppbench::agent {

/// Looks for READY in all that comes through a server's stdout and stderr, for as long as it exists.
class ReadyLine {
 public:
  /// The expression is POSIX extended, and the helper has checked it.
  ReadyLine(const std::string& expression, OutputPipe& output, OutputPipe& errors);
  ReadyLine(const ReadyLine&) = delete;
  ~ReadyLine();

  bool was_seen() const { return was_seen_; }

 private:
  void search(std::string& open_line, std::string_view bytes);

  regex_t compiled_{};
  std::array<OutputPipe*, 2> pipes_;
  bool was_seen_ = false;
};

}  // namespace cppbench::agent
