#pragma once

#include <string>
#include <vector>

#include "agent/system.h"
#include "format/control.h"

namespace cppbench::agent {

/// The agent's side of format/control.h. The file outlives this object, without its ring.
class ControlFile {
 public:
  /// Empties the folder first.
  ControlFile(const std::string& folder, format::Pass pass, const std::vector<std::string>& settings,
              bool with_ring);
  ControlFile(const ControlFile&) = delete;
  ~ControlFile();

  format::Control& shared() const { return *reinterpret_cast<format::Control*>(memory_.data()); }
  char* ring() const { return memory_.data() + ring_offset_; }
  /// A program can scribble on the shared copy of this.
  std::uint32_t ring_size() const { return ring_size_; }

  const std::string& path() const { return path_; }
  const std::string& environment_entry() const { return environment_entry_; }

 private:
  std::string path_;
  std::string environment_entry_;
  std::uint32_t ring_offset_ = 0;
  std::uint32_t ring_size_ = 0;
  SharedMemory memory_;
};

}  // namespace cppbench::agent
