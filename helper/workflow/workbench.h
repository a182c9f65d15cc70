#pragma once

#include <map>
#include <memory>
#include <optional>

#include "device/agent.h"
#include "project/parameters.h"
#include "project/project.h"
#include "store/places.h"
#include "support/stage_times.h"
#include "workflow/program_caches.h"

namespace cppbench::workflow {

/// What a profile needs to know of the plain runs.
struct PlainRuns {
  double median_ns = 0;
  double process_ns = 0;
  double cpu_ns = 0;
  std::optional<double> resident_peak_bytes;
  std::string earlier_time;  // when they were measured, if an earlier command did so
};

store::Destination destination_of(const project::Project& project, const project::Benchmark& benchmark);

/// What the steps of one benchmark share. It holds the build tree's lock, except while a remote device
/// measures.
class Workbench {
 public:
  Workbench(project::Project& project, const project::Benchmark& benchmark);

  project::Project& project() { return project_; }
  /// With the values of the combination that is selected.
  const project::Benchmark& benchmark() const { return selected_->benchmark; }
  device::Device& device() { return *device_; }
  StageTimes& stages() { return stages_; }

  /// Those of the benchmark's parameters. Without any there is one, with an empty name.
  const std::vector<project::ParameterCase>& combinations() const { return combinations_; }
  const project::ParameterCase& combination() const { return *selected_; }
  void select(const std::string& combination);

  store::Destination destination() const { return destination_of(project_, benchmark()); }

  /// Builds the variant and puts it on the device, once for the combination that is selected.
  std::pair<project::Variant, device::Launch> prepare(project::Side side, project::VariantKind kind);

  device::Agent& agent();

  ProgramCaches& caches() { return *caches_; }
  /// From now on, prepare() gives each side its own.
  void keep_caches_apart() { keeps_caches_apart_ = true; }

  /// Takes the build tree's lock again. Returns whether it had been released, so that others could build.
  bool hold_tree();
  /// Call it before waiting for a report folder: the command that holds that one may be waiting for the tree.
  void release_tree_if_remote();

 private:
  project::Project& project_;
  std::vector<project::ParameterCase> combinations_;
  const project::ParameterCase* selected_ = nullptr;
  std::map<std::pair<project::Side, project::VariantKind>, std::pair<project::Variant, device::Launch>>
      prepared_;
  StageTimes stages_;
  std::vector<FileLock> locks_;
  bool keeps_caches_apart_ = false;
  std::unique_ptr<device::Device> device_;
  std::optional<ProgramCaches> caches_;
  std::optional<device::Agent> agent_;
};

}  // namespace cppbench::workflow
