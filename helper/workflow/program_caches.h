#pragma once

#include <chrono>
#include <set>
#include <vector>

#include "device/device.h"

namespace cppbench::workflow {

/// The files that a benchmark's slow first run leaves for the later ones. If two sides shared them, one would
/// profit from the other's work. A run that finds them cannot show that they are there, so they are
/// remembered in the build tree. On a remote device each command begins without them, and finds them anew.
class ProgramCaches {
 public:
  using Time = std::chrono::system_clock::time_point;

  ProgramCaches(const project::Project& project, const std::string& target, device::Device& device);
  ProgramCaches(const ProgramCaches&) = delete;
  ~ProgramCaches();

  const std::vector<fs::path>& paths() const { return paths_; }

  /// Looks for what a first run made between two moments. Returns whether any of it was not known.
  bool learn(const device::Launch& launch, Time began, Time ended);

  /// Gives a side caches of its own, which begin empty and go with this object. The real ones stay as they
  /// are.
  std::vector<device::StandIn> stand_ins(project::Side side);

 private:
  void search_this_machine(const device::Launch& launch, Time began, Time ended);
  void search_remote_device(device::Launch launch);

  const project::Project& project_;
  device::Device& device_;
  fs::path record_;
  std::vector<fs::path> paths_;
  std::set<fs::path> stand_ins_;
};

}  // namespace cppbench::workflow
