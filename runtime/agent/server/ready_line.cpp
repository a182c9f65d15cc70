#include "agent/server/ready_line.h"

#include <algorithm>

namespace cppbench::agent {

ReadyLine::ReadyLine(const std::string& expression, OutputPipe& output, OutputPipe& errors)
    : pipes_{&output, &errors} {
  if (regcomp(&compiled_, expression.c_str(), REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
    throw Failure("this device's C library refuses the expression of READY");
  for (OutputPipe* pipe : pipes_)
    pipe->on_bytes = [this, line = std::string()](std::string_view bytes) mutable { search(line, bytes); };
}

ReadyLine::~ReadyLine() {
  for (OutputPipe* pipe : pipes_) pipe->on_bytes = nullptr;
  regfree(&compiled_);
}

void ReadyLine::search(std::string& open_line, std::string_view bytes) {
  constexpr std::size_t kLongestLine = 4096;
  if (was_seen_) return;
  open_line += bytes;
  std::replace(open_line.begin(), open_line.end(), '\0', ' ');
  was_seen_ = regexec(&compiled_, open_line.c_str(), 0, nullptr, 0) == 0;
  open_line.erase(
      0, std::max(open_line.rfind('\n') + 1, open_line.size() - std::min(open_line.size(), kLongestLine)));
}

}  // namespace cppbench::agent
