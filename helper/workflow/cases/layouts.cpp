#include "workflow/cases/layouts.h"

#include <algorithm>
#include <span>

#include "analysis/bench/statistics.h"
#include "project/binary_facts.h"
#include "project/build_tool.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/timing.h"
#include "workflow/cases/schedule.h"

namespace cppbench::workflow {
namespace {

constexpr std::size_t kLayouts = 16;
constexpr std::size_t kMostDefinitions = 64;
// The stack begins below the environment. These sizes move it across a page and across a cache line.
constexpr std::size_t kEnvironmentStep = 256 + 16;

constexpr double kCheapLinkSeconds = 3;
// Beyond this, as with LTO in a large program, a layout for each quarter of a cache line has to do.
constexpr double kSlowLinkSeconds = 60;
constexpr std::size_t kLayoutsOfSlowLinks = 4;

constexpr double kLeastShareComputing = 0.2;
// A loop of a few instructions can take twice as long across a boundary. A whole program is not all one loop.
constexpr double kMostPlacementDoesToALoop = 2.2;
constexpr double kMostPlacementDoesToAProgram = 1.5;

// The path is copied to the new process's stack, and many programs copy it to their heap.
void lengthen_executable_path(device::Launch& launch, std::size_t length) {
  std::string path = launch.executable.string();
  if (const std::size_t slash = path.rfind('/'); slash != std::string::npos && path.size() < length)
    launch.executable = path.insert(slash, length - path.size(), '/');
}

bool is_beyond_placement(double ratio, const analysis::Run& run) {
  const bool is_process = run.readings.contains(analysis::kProcessTime);
  return std::max(ratio, 1 / ratio) >=
         (is_process ? kMostPlacementDoesToAProgram : kMostPlacementDoesToALoop);
}

std::vector<device::StandIn> stand_ins_for(const project::LinkLayouts& links, std::size_t count) {
  std::vector<device::StandIn> stand_ins;
  for (std::size_t index = 0; index < count; ++index)
    for (const auto& [file, link] : links.binaries()) stand_ins.push_back({file, link.layout(index)});
  return stand_ins;
}

void use_layout(device::Launch& launch, std::span<const device::StandIn> layout) {
  for (const device::StandIn& stand_in : layout) {
    launch.stand_ins.push_back(stand_in);
    std::ranges::replace(launch.code_files, stand_in.place, stand_in.file);
  }
}

/// While a remote device measured, another command may have built the variants anew.
void require_same_builds(Workbench& workbench, const BySide<std::string>& builds) {
  for (const project::Side side : kSides) {
    if (workbench.project().build(workbench.benchmark(), side, project::VariantKind::timed).facts.id !=
        builds[side])
      fail("the program changed while it was measured. Run the benchmark again.");
  }
}

}  // namespace

Layouts::Layouts(Workbench& workbench, bool is_compared) : workbench_(workbench) {
  if (!is_compared || workbench.project().toolchain().cross_compiling) return;
  // Too few pairs for a verdict need no layouts either.
  const int pairs = workbench.benchmark().runs.fixed_runs.value_or(workbench.benchmark().runs.max_runs);
  if (static_cast<std::size_t>(pairs) < analysis::fewest_for_interval(analysis::comparison_error_rate(1)))
    return;
  for (const project::Side side : kSides) {
    const project::Variant variant = workbench.prepare(side, project::VariantKind::timed).first;
    builds_[side] = variant.facts.id;
    if (links_[side].emplace(workbench.project().layouts(workbench.benchmark(), variant)).binaries().empty())
      return;
  }
  if (builds_.candidate != builds_.baseline)
    wanted_ = seconds_to_link(kLayouts) <= kSlowLinkSeconds ? kLayouts : kLayoutsOfSlowLinks;
}

double Layouts::seconds_to_link(std::size_t count) const {
  return links_.candidate->seconds_to_make(count) + links_.baseline->seconds_to_make(count);
}

bool Layouts::are_cheap() const { return seconds_to_link(wanted_) <= kCheapLinkSeconds; }

void Layouts::link() {
  const std::size_t count = std::exchange(wanted_, 0);
  workbench_.stages().begin("layouts");
  if (workbench_.hold_tree()) require_same_builds(workbench_, builds_);
  try {
    for (const project::Side side : kSides) {
      links_[side]->make(count);
      stand_ins_[side] = workbench_.device().place_stand_ins(side, stand_ins_for(*links_[side], count));
    }
    linked_ = count;
    const auto places = [](const project::LinkLayouts::Binary& binary) {
      return project::read_function_places(binary.file);
    };
    lie_alike_ =
        std::ranges::equal(links_.candidate->binaries(), links_.baseline->binaries(), {}, places, places);
  } catch (const project::BuildFailure& failure) {
    if (failure.was_killed()) throw;
    warnings_.push_back(warnings::kOneLayout(failure.what()));
  }
}

void Layouts::define(CaseProgram& program, device::Launch candidate, std::optional<device::Launch> baseline) {
  device::Agent& agent = workbench_.agent();
  if (!baseline) {
    program.sides.candidate.layouts = {agent.define(candidate)};
    return;
  }
  lengthen_executable_path(candidate, baseline->executable.native().size());
  lengthen_executable_path(*baseline, candidate.executable.native().size());
  const auto environment_size = [](const device::Launch& launch) {
    return join(launch.invocation.environment, " ").size();
  };
  const std::size_t larger = std::max(environment_size(candidate), environment_size(*baseline));
  program.link_layouts = linked_;
  program.sides_lie_alike = lie_alike_;
  for (const project::Side side : kSides) {
    program.sides[side].layouts.clear();
    for (std::size_t i = 0; i < std::min(kLayouts * linked_, kMostDefinitions); ++i) {
      device::Launch launch = side == project::Side::candidate ? candidate : *baseline;
      launch.fresh_copies = true;
      const std::string padding(larger - environment_size(launch) + i / linked_ * kEnvironmentStep, '.');
      launch.invocation.environment.push_back("CPPBENCH_PADDING=" + padding);
      if (linked_ > 1) {
        const std::size_t binaries = links_[side]->binaries().size();
        use_layout(launch, std::span(stand_ins_[side]).subspan(i % linked_ * binaries, binaries));
      }
      program.sides[side].layouts.push_back(agent.define(launch));
    }
  }
}

bool may_feel_placement(const Case& measured) {
  if (!measured.is_live() || !measured.is_paired() || measured.is_empty_loop) return false;
  const analysis::Rounds& rounds = measured.rounds.candidate.empty() ? measured.warmups : measured.rounds;
  const auto computes = [](const analysis::Run& run) {
    const auto user = run.readings.find(analysis::kUserTime);
    return user == run.readings.end() ||
           user->second.value >= kLeastShareComputing * run.readings.at(analysis::kProcessTime).value;
  };
  return rounds.candidate.empty() ||
         2 * std::ranges::count_if(rounds.candidate, computes) >= std::ssize(rounds.candidate);
}

bool differs_beyond_placement(const Case& measured) {
  const std::vector<double> after = analysis::column_of(measured.warmups.candidate, analysis::kTime);
  const std::vector<double> before = analysis::column_of(measured.warmups.baseline, analysis::kTime);
  for (std::size_t pair = 0; pair < before.size(); ++pair)
    if (!is_beyond_placement(after[pair] / before[pair], measured.warmups.candidate[pair])) return false;
  return !before.empty();
}

bool verdict_rests_on_placement(const Case& measured) {
  const Change change = change_of(measured);
  if (change == Change::none || !may_feel_placement(measured)) return false;
  return change == Change::undecided ||
         !is_beyond_placement(measured.outcome.result->comparison->time().ratio,
                              measured.rounds.candidate.front());
}

}  // namespace cppbench::workflow
