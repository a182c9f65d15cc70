#pragma once

#include <functional>

#include "recording/events.h"
#include "workflow/timeline_pass.h"

/// The timeline's members of profile.json, for a recording that another profiler or `cppbench record` made.
namespace cppbench::workflow {

using Replay = std::function<void(recording::EventSink&)>;

/// Replays the recording into `sink` once, and describes its threads on the way.
TimelineResult replay_with_threads(const Replay& replay, recording::EventSink& sink,
                                   const report::FolderUpdate& update, Json& members);

/// Puts the recording on the clock of the timeline in `report`, which must be of the same run, and stages the
/// two merged. `sink` gets the samples of the traced processes only. `event` chooses the samples that are
/// drawn, as it does those that weigh the profile. Fails if no mark is in both.
TimelineResult replay_with_timeline(const Replay& replay, const std::string& event, const fs::path& report,
                                    recording::EventSink& sink, symbols::Symbolizer& symbolizer,
                                    const report::FolderUpdate& update, Json& members);

}  // namespace cppbench::workflow
