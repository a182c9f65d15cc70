#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/link_layouts.h"
#include "workflow/cases/case.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

/// Where the two sides of a comparison lie in memory. Nobody chose that, and it changes their speed, so the
/// runs sample it: the stack's place always, and the code's once the sides are linked in several layouts.
class Layouts {
 public:
  Layouts(Workbench& workbench, bool is_compared);

  /// False once link() was called, and where the sides have the same code or cannot be linked again.
  bool can_link() const { return wanted_ > 0; }
  /// Whether the links take too little time to be worth saving.
  bool are_cheap() const;
  /// Programs must be defined anew afterwards. If a link fails, the sides stay as they are.
  void link();

  const Warnings& warnings() const { return warnings_; }

  /// Without a baseline there is one definition.
  void define(CaseProgram& program, device::Launch candidate, std::optional<device::Launch> baseline);

 private:
  double seconds_to_link(std::size_t count) const;

  Workbench& workbench_;
  BySide<std::optional<project::LinkLayouts>> links_;
  BySide<std::string> builds_;                      // the id of each side's variant
  BySide<std::vector<device::StandIn>> stand_ins_;  // on the device: each binary of each layout in turn
  std::size_t wanted_ = 0;
  std::size_t linked_ = 1;
  bool lie_alike_ = false;
  Warnings warnings_;
};

/// Whether the runs so far spent enough of their time computing for the code's place to matter.
bool may_feel_placement(const Case& measured);

/// Whether each pair of warm-ups has already shown a change that no placement could explain.
bool differs_beyond_placement(const Case& measured);

/// Whether the case looks changed or undecided by no more than the code's place could explain.
bool verdict_rests_on_placement(const Case& measured);

}  // namespace cppbench::workflow
