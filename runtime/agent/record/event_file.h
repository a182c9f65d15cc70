#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/procfs.h"
#include "format/events.h"

namespace cppbench::agent {

struct Moment {
  Nanoseconds time = 0;
  TaskId task;
  int cpu = -1;
};

/// A stack whose memory belongs to somebody else.
struct StackView {
  std::optional<format::Registers> registers;
  std::string_view memory;
  std::vector<std::uint64_t> kernel_frames;
  bool in_kernel = false;
  std::string_view label;  // stands for a stack that could not be seen
};

/// A stack that is kept until a wait or a system call ends.
struct StackCopy {
  std::optional<format::Registers> registers;
  std::string memory;

  StackView view() const { return {registers, memory, {}, false, {}}; }
};

/// Writes the records of format/events.h. A record is complete when the next begins.
class EventFile {
 public:
  explicit EventFile(const std::string& folder);

  /// Returns the encoder for the record's own fields. A time before the last record's is raised to it.
  format::Encoder& begin(format::EventKind kind, const Moment& at);
  void add_stack(pid_t tid, const StackView& stack);

  /// The size of the record that was begun last.
  std::size_t record_size() const { return buffer_.bytes.size() - record_start_; }

  void flush();

 private:
  void close_record();

  std::string path_;
  Descriptor file_;
  format::Encoder buffer_;
  std::size_t record_start_ = 0;
  Nanoseconds last_time_ = 0;
  std::vector<format::SnapshotSlot> slots_;
};

}  // namespace cppbench::agent
