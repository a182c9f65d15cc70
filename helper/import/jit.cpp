#include "import/jit.h"

#include <fstream>

#include "recording/platform.h"
#include "support/error.h"
#include "support/warnings/symbols.h"

namespace cppbench::import {

JitNames::JitNames(recording::EventSink& next, std::vector<fs::path> folders)
    : ForwardingSink(next), folders_(std::move(folders)) {}

void JitNames::facts(const recording::RecordingFacts& facts) {
  monotonic_clock_ = facts.monotonic_clock;
  ForwardingSink::facts(facts);
}

void JitNames::executed(const recording::Moment& at) {
  processes_.erase(at.pid);
  ForwardingSink::executed(at);
}

void JitNames::mapped(const recording::Moment& at, const recording::Mapping& mapping) {
  ForwardingSink::mapped(at, mapping);
  const std::string name = fs::path(mapping.path).filename().string();
  if (name.starts_with("jit-") && name.ends_with(".dump")) {
    load(at, mapping.path, read_jitdump);
  } else if (recording::is_anonymous_memory(mapping.path) &&
             !std::exchange(processes_[at.pid].has_names, true)) {
    load(at, fmt::format("/tmp/perf-{}.map", at.pid), read_perf_map);
  }
}

void JitNames::sample(const recording::Sample& sample) {
  catch_up(sample.at);
  ForwardingSink::sample(sample);
}

void JitNames::wait(const recording::Wait& wait) {
  catch_up(wait.at);
  ForwardingSink::wait(wait);
}

void JitNames::load(const recording::Moment& at, const fs::path& written_to, CodeLog (*read)(std::istream&)) {
  fs::path file = written_to;
  std::error_code unreadable;
  for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder)
    if (fs::exists(*folder / written_to.filename(), unreadable)) file = *folder / written_to.filename();
  if (!fs::is_regular_file(file, unreadable)) {
    // A perf map is only looked for, but a jitdump is known to have existed.
    if (read == read_jitdump) note(warnings::kCodeLogMissing(file.string()));
    return;
  }

  CodeLog log;
  try {
    std::ifstream input(file, std::ios::binary);
    if (!input) fail_errno("it cannot be opened");
    log = read(input);
  } catch (const Error& error) {
    // The samples are good without it, and a live recording could not be taken again.
    return note(warnings::kCodeLogUnreadable(file.string(), error.what()));
  }

  Process& process = processes_[at.pid];
  for (const recording::GeneratedCode& code : process.untimed) code_unloaded(at, code.start, code.size);
  process = {.has_names = true};
  if (log.monotonic_clock && monotonic_clock_) {
    process.changes = std::move(log.changes);
    return;
  }
  if (log.monotonic_clock) note(warnings::kCodeLogClock());
  process.untimed = without_times(log);
  for (const recording::GeneratedCode& code : process.untimed) code_loaded(at, code);
}

void JitNames::catch_up(const recording::Moment& at) {
  const auto found = processes_.find(at.pid);
  if (found == processes_.end()) return;
  Process& process = found->second;
  for (; process.applied < process.changes.size(); ++process.applied) {
    const CodeChange& change = process.changes[process.applied];
    if (change.time_ns > at.time_ns) break;
    if (change.unloads) {
      code_unloaded(at, change.code.start, change.code.size);
    } else {
      code_loaded(at, change.code);
    }
  }
}

}  // namespace cppbench::import
