#include "project/link_layouts.h"

#include "project/build_tool.h"
#include "project/copy/private_place.h"
#include "project/steps/build_step.h"
#include "support/installation.h"

namespace cppbench::project {

LinkLayouts::LinkLayouts(const Mirror& mirror, const Variant& variant)
    : mirror_(&mirror),
      target_((variant.side == Side::baseline ? "the baseline's " : "") + variant.facts.target) {
  std::vector<fs::path> files = variant.libraries;
  files.push_back(variant.executable);
  for (const fs::path& file : files) {
    if (auto link = read_link_record(mirror.root(), file)) binaries_.push_back({file, std::move(*link)});
  }
}

double LinkLayouts::seconds_to_make(std::size_t count) const {
  double seconds = 0;
  for (const Binary& binary : binaries_) {
    for (std::size_t index = 0; index < count; ++index)
      seconds += fs::exists(binary.link.layout(index)) ? 0 : binary.link.seconds;
  }
  return seconds / parallel_jobs();
}

void LinkLayouts::make(std::size_t count) const {
  if (seconds_to_make(count) == 0) return;
  BuildRun run{.arguments = {installation::helper(), std::string(kBuildStepCommand), "layouts",
                             mirror_->root(), std::to_string(count)},
               .verb = "link",
               .subject = fmt::format("{} layouts of {}", count, target_),
               .log = notes_of(mirror_->root()) / "layouts.log"};
  for (const Binary& binary : binaries_) run.arguments.push_back(binary.file);
  run_build_tool(run, mirror_->confinement());
}

}  // namespace cppbench::project
