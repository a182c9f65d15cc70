#pragma once

#include <map>

#include "import/jit/code_logs.h"
#include "recording/forwarding_sink.h"
#include "support/files.h"

namespace cppbench::import {

/// Adds the names of generated code to a stream of events: from the jitdump that a process mapped or, failing
/// that, from its perf map.
class JitNames final : public recording::ForwardingSink {
 public:
  /// The files are looked for in `folders` first, then where their writers put them.
  explicit JitNames(recording::EventSink& next, std::vector<fs::path> folders = {});

  void facts(const recording::RecordingFacts& facts) override;
  void executed(const recording::Moment& at) override;
  void mapped(const recording::Moment& at, const recording::Mapping& mapping) override;
  void sample(const recording::Sample& sample) override;
  void wait(const recording::Wait& wait) override;

 private:
  struct Process {
    bool has_names = false;
    std::vector<recording::GeneratedCode> untimed;
    std::vector<CodeChange> changes;
    std::size_t applied = 0;
  };

  void load(const recording::Moment& at, const fs::path& written_to, CodeLog (*read)(std::istream&));
  void catch_up(const recording::Moment& at);

  std::vector<fs::path> folders_;
  bool monotonic_clock_ = false;
  std::map<std::int32_t, Process> processes_;
};

}  // namespace cppbench::import
