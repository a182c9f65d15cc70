#pragma once

#include <functional>

#include "recording/events.h"
#include "workflow/timeline/staging.h"

/// The timeline of a recording that another profiler or `cppbench record` made.
namespace cppbench::workflow {

using Replay = std::function<void(recording::EventSink&)>;

/// Replays the recording into `sink` once, and describes its threads on the way.
TimelineResult replay_with_threads(const Replay& replay, recording::EventSink& sink,
                                   const store::ProfileDraft& draft);

/// Puts the recording on the clock of the timeline in `report`, which must be of the same run, and stages the
/// two merged. `sink` gets the samples of the traced processes only. `event` chooses the samples that are
/// drawn, as it does those that weigh the profile. Fails if no mark is in both.
TimelineResult replay_with_timeline(const Replay& replay, const std::string& event, const fs::path& report,
                                    recording::EventSink& sink, symbols::Symbolizer& symbolizer,
                                    const store::ProfileDraft& draft);

}  // namespace cppbench::workflow
