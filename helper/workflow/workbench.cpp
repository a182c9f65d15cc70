#include "workflow/workbench.h"

#include <algorithm>

#include "support/error.h"

namespace cppbench::workflow {
namespace {

void check_server_keywords(const project::Benchmark& benchmark) {
  const project::Invocation& invocation = benchmark.invocation;
  if (invocation.load.empty() && !invocation.ready.empty())
    fail("{} has READY but no LOAD. Name the client that is to start when the server is ready.",
         benchmark.name);
  if (!invocation.load.empty() && benchmark.cases.harness > project::Harness::none)
    fail("{} has both LOAD and HARNESS. A server's cases come from PARAMETER.", benchmark.name);
}

}  // namespace

store::Destination destination_of(const project::Project& project, const project::Benchmark& benchmark) {
  return store::benchmark_destination(project.workspace().parent_path(), benchmark.name,
                                      benchmark.declared_name == benchmark.name);
}

Workbench::Workbench(project::Project& project, const project::Benchmark& benchmark)
    : project_(project), combinations_(project::expand_parameters(benchmark)) {
  check_server_keywords(benchmark);
  if (combinations_.empty()) combinations_.push_back({.benchmark = benchmark});
  selected_ = &combinations_.front();
  // Always the device before the tree, or two commands could each hold what the other waits for.
  stages_.begin("connect");
  device_ = device::connect(project_, benchmark);
  locks_ = project_.lock();
  caches_.emplace(project_, benchmark.target, *device_);
}

void Workbench::select(const std::string& combination) {
  if (selected_->name == combination) return;
  selected_ = &*std::find_if(combinations_.begin(), combinations_.end(),
                             [&](auto& one) { return one.name == combination; });
  prepared_.clear();
}

std::pair<project::Variant, device::Launch> Workbench::prepare(project::Side side,
                                                               project::VariantKind kind) {
  if (!prepared_.contains({side, kind})) {
    stages_.begin("build");
    hold_tree();
    project::Variant variant = project_.build(benchmark(), side, kind);
    stages_.begin("place");
    device::Launch launch = device_->place(variant, benchmark());
    prepared_[{side, kind}] = {std::move(variant), std::move(launch)};
  }
  auto prepared = prepared_.at({side, kind});
  if (keeps_caches_apart_) prepared.second.stand_ins = caches_->stand_ins(side);
  return prepared;
}

device::Agent& Workbench::agent() {
  if (!agent_) agent_.emplace(*device_);
  release_tree_if_remote();
  return *agent_;
}

bool Workbench::hold_tree() {
  if (!locks_.empty()) return false;
  locks_ = project_.lock();
  return true;
}

void Workbench::release_tree_if_remote() {
  if (device_->is_remote()) locks_.clear();
}

}  // namespace cppbench::workflow
