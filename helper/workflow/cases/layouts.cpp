#include "workflow/cases/layouts.h"

#include <algorithm>

#include "support/text.h"

namespace cppbench::workflow {
namespace {

// The stack begins below the environment. These sizes move it across a page and across a cache line.
constexpr std::size_t kEnvironmentLayouts = 16;
constexpr std::size_t kEnvironmentStep = 256 + 16;

// The path is copied to the new process's stack, and many programs copy it to their heap.
void lengthen_executable_path(device::Launch& launch, std::size_t length) {
  std::string path = launch.executable.string();
  if (const std::size_t slash = path.rfind('/'); slash != std::string::npos && path.size() < length)
    launch.executable = path.insert(slash, length - path.size(), '/');
}

}  // namespace

BySide<std::vector<device::ProgramId>> define_layouts(device::Agent& agent, device::Launch candidate,
                                                      std::optional<device::Launch> baseline) {
  if (!baseline) return {.candidate = {agent.define(candidate)}};
  lengthen_executable_path(candidate, baseline->executable.native().size());
  lengthen_executable_path(*baseline, candidate.executable.native().size());
  const auto environment_size = [](const device::Launch& launch) {
    return join(launch.invocation.environment, " ").size();
  };
  const std::size_t larger = std::max(environment_size(candidate), environment_size(*baseline));
  BySide<std::vector<device::ProgramId>> layouts;
  for (std::size_t i = 0; i < kEnvironmentLayouts; ++i) {
    const auto define = [&](device::Launch launch) {
      launch.fresh_copies = true;
      const std::string padding(larger - environment_size(launch) + i * kEnvironmentStep, '.');
      launch.invocation.environment.push_back("CPPBENCH_PADDING=" + padding);
      return agent.define(launch);
    };
    layouts.candidate.push_back(define(candidate));
    layouts.baseline.push_back(define(*baseline));
  }
  return layouts;
}

}  // namespace cppbench::workflow
