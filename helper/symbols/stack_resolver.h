#pragma once

#include <memory>
#include <span>

#include "recording/events.h"
#include "symbols/symbolizer.h"

namespace cppbench::symbols {

struct ResolvedStack {
  /// Leaf first, never empty; valid until the next call. Frames that tail calls removed are restored.
  std::span<const LocationId> locations;
  bool truncated = false;  // it is known to end before main() or the thread's first frame
};

/// Follows each process's mappings through time, and unwinds stacks against them. An analysis derives from
/// it and overrides the events that carry stacks.
class StackResolver : public recording::EventSink {
 public:
  explicit StackResolver(Symbolizer& symbolizer);
  ~StackResolver() override;

  void facts(const recording::RecordingFacts& facts) override;
  void symbols(const recording::EmbeddedSymbols& symbols) override;
  void image(std::string_view path, std::string_view bytes) override;
  void run_started() override;
  void forked(const recording::Moment& child, std::int32_t parent_pid, std::int32_t parent_tid) override;
  void executed(const recording::Moment& at) override;
  void mapped(const recording::Moment& at, const recording::Mapping& mapping) override;
  void code_loaded(const recording::Moment& at, const recording::GeneratedCode& code) override;
  void code_unloaded(const recording::Moment& at, std::uint64_t start, std::uint64_t size) override;

  ResolvedStack resolve(const recording::Moment& at, const recording::Stack& stack);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cppbench::symbols
