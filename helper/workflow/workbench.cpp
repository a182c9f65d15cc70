#include "workflow/workbench.h"

namespace cppbench::workflow {

Workbench::Workbench(project::Project& project, project::Benchmark benchmark)
    : project_(project), benchmark_(std::move(benchmark)) {
  // Always the device before the tree, or two commands could each hold what the other waits for.
  stages_.begin("connect");
  device_ = device::connect(project_, benchmark_);
  lock_.emplace(project_.lock());
}

std::pair<project::Variant, device::Launch> Workbench::prepare(project::Side side,
                                                               project::VariantKind kind) {
  stages_.begin("build");
  if (!lock_) lock_.emplace(project_.lock());
  project::Variant variant = project_.build(benchmark_, side, kind);
  stages_.begin("place");
  device::Launch launch = device_->place(variant, benchmark_);
  return {std::move(variant), std::move(launch)};
}

device::Agent& Workbench::agent() {
  if (!agent_) agent_.emplace(*device_);
  release_tree_if_remote();
  return *agent_;
}

void Workbench::release_tree_if_remote() {
  if (device_->is_remote()) lock_.reset();
}

}  // namespace cppbench::workflow
