#pragma once

#include <memory>
#include <optional>

#include "device/agent.h"
#include "project/project.h"
#include "support/stage_times.h"

namespace cppbench::workflow {

/// What a profile needs to know of the plain runs.
struct PlainRuns {
  double median_ns = 0;
  double process_ns = 0;
  std::string invocation_id;
};

/// What the steps of one benchmark share. It holds the build tree's lock, except while a remote device
/// measures.
class Workbench {
 public:
  Workbench(project::Project& project, project::Benchmark benchmark);

  project::Project& project() { return project_; }
  const project::Benchmark& benchmark() const { return benchmark_; }
  device::Device& device() { return *device_; }
  StageTimes& stages() { return stages_; }

  /// Builds the variant and puts it on the device.
  std::pair<project::Variant, device::Launch> prepare(project::Side side, project::VariantKind kind);

  device::Agent& agent();

  /// Call it before waiting for a report folder: the command that holds that one may be waiting for the tree.
  void release_tree_if_remote();

 private:
  project::Project& project_;
  project::Benchmark benchmark_;
  StageTimes stages_;
  std::optional<FileLock> lock_;
  std::unique_ptr<device::Device> device_;
  std::optional<device::Agent> agent_;
};

}  // namespace cppbench::workflow
