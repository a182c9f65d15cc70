#pragma once

#include <string>
#include <vector>

#include "agent/system.h"
#include "format/control.h"
#include "format/probe_ring.h"

namespace cppbench::agent {

/// The size of the ring. It is mapped into the program, and counts against its limit if it locks its memory.
enum class RingSize : std::uint32_t {
  none = 0,
  for_messages = 256 << 10,
  for_stacks = 4 * format::kDeepestStack
};

/// The agent's side of format/control.h. The file outlives this object, without its ring.
class ControlFile {
 public:
  /// Empties the folder first.
  ControlFile(const std::string& folder, format::Pass pass, const std::vector<std::string>& settings,
              RingSize ring);
  ControlFile(const ControlFile&) = delete;
  ~ControlFile();

  format::Control& shared() const { return *reinterpret_cast<format::Control*>(memory_.data()); }
  char* ring() const { return memory_.data() + ring_offset_; }
  /// A program can scribble on the shared copy of this.
  std::uint32_t ring_size() const { return ring_size_; }

  /// Prepares for a run with these orders, which may be none; see format/cases.h.
  void give_orders(std::string_view orders) const;
  /// What the run's cases have logged.
  std::string case_log() const;

  const std::string& path() const { return path_; }
  const std::string& environment_entry() const { return environment_entry_; }

 private:
  std::string folder_;
  std::string path_;
  std::string environment_entry_;
  std::uint32_t ring_offset_ = 0;
  std::uint32_t ring_size_ = 0;
  SharedMemory memory_;
};

}  // namespace cppbench::agent
