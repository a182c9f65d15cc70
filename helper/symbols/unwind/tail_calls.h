#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "symbols/unwind/process_view.h"

namespace cppbench::symbols {

/// Restores the frames of functions that left by a jump. The call instruction names the first of them for
/// certain; the next ones are added as long as there is only one way on.
class TailCalls {
 public:
  /// The frames that are missing between a call and the frame below it, outermost first.
  std::span<const LocationId> between(const ProcessView& view, LocationId call, LocationId callee);

 private:
  struct Routine {
    Module* module = nullptr;
    const Symbol* symbol = nullptr;  // null behind an indirect jump
  };
  struct Exit {
    std::uint64_t address = 0;
    Routine target;
  };

  static Routine through_plt(const ProcessView& view, Routine routine);
  const std::vector<Exit>& exits_of(const ProcessView& view, Routine routine);
  bool leads_to(const ProcessView& view, Routine routine, const Location& callee, int jumps_left);
  std::vector<LocationId> find_frames(const ProcessView& view, Routine routine, LocationId callee);

  std::unordered_map<const Symbol*, std::vector<Exit>> exits_;
  std::unordered_map<std::uint64_t, std::vector<LocationId>> frames_;  // by call and callee
};

}  // namespace cppbench::symbols
